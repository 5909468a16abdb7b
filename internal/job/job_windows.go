package job

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Go reports the closing of the console as SIGTERM.
var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM}

// start uses a job object, which Windows also ends if this program is killed. A
// job that is ended cannot tidy up, so it gets a temporary folder that we remove.
func start(cmd *exec.Cmd) (wait func() error, err error) {
	job, err := newJob()
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "edo")
	if err != nil {
		return nil, errors.Join(err, windows.CloseHandle(job))
	}
	release := func() {
		end(job)
		os.RemoveAll(scratch)
	}
	cmd.Env = append(cmd.Environ(), "TMP="+scratch)
	// While it is suspended, it can start nothing outside the job. In a group of its
	// own it gets no Ctrl-C, which could make it fail before the context has ended.
	cmd.SysProcAttr = &windows.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP}
	joined := make(chan struct{})
	cmd.Cancel = func() error {
		<-joined
		return windows.TerminateJobObject(job, 1)
	}
	if err := cmd.Start(); err != nil {
		release()
		return nil, err
	}
	wait = func() error {
		defer release()
		return cmd.Wait()
	}
	err = resumeIn(job, cmd.Process.Pid)
	close(joined)
	if err != nil {
		return nil, errors.Join(err, cmd.Process.Kill(), wait())
	}
	return wait, nil
}

func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, os.NewSyscallError("CreateJobObject", err)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if ok, _, err := setJobInformation.Call(uintptr(job), windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), unsafe.Sizeof(limits)); ok == 0 {
		return 0, errors.Join(os.NewSyscallError(setJobInformation.Name, err), windows.CloseHandle(job))
	}
	return job, nil
}

var (
	// x/sys wraps these two with a uintptr, which would not follow a stack that moves.
	kernel32            = windows.NewLazySystemDLL("kernel32.dll")
	setJobInformation   = kernel32.NewProc("SetInformationJobObject")
	queryJobInformation = kernel32.NewProc("QueryInformationJobObject")
	// ResumeThread would need the thread's handle, which os/exec has closed.
	resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")
)

// resumeIn puts a suspended process in the job, and lets it run.
func resumeIn(job windows.Handle, pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return os.NewSyscallError("OpenProcess", err)
	}
	defer windows.CloseHandle(process) //nolint:errcheck // it is open
	if err := windows.AssignProcessToJobObject(job, process); err != nil {
		return os.NewSyscallError("AssignProcessToJobObject", err)
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); windows.NTStatus(status) != windows.STATUS_SUCCESS {
		return os.NewSyscallError(resumeProcess.Name, windows.NTStatus(status))
	}
	return nil
}

// end kills the job, and waits until its processes have gone. Until then, nobody can
// remove their programs or their current folders.
func end(job windows.Handle) {
	defer windows.CloseHandle(job)         //nolint:errcheck // it is open
	_ = windows.TerminateJobObject(job, 1) // closing would do so too
	for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		var accounts struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
			_      [4]int64
			_      [2]uint32
			active uint32
			_      uint32
		}
		ok, _, _ := queryJobInformation.Call(uintptr(job), windows.JobObjectBasicAccountingInformation, uintptr(unsafe.Pointer(&accounts)), unsafe.Sizeof(accounts), 0)
		if ok == 0 || accounts.active == 0 {
			return
		}
	}
}
