package step

import (
	"io/fs"
	"regexp"
	"strconv"
)

// ScanProject is Scan for one project and its subfolders. A stage that marks no function is left out.
func ScanProject(root fs.FS, name string, tags ...string) ([]Step, error) {
	return scan(root, tags, "projects/"+name+"/*.go", "projects/"+name+"/*/*.go")
}

var chapterImport = regexp.MustCompile(`"[^"\s]*/chapters/(\d+)-[a-z]+"`)

// Needs returns the last chapter that a project's code or tests import.
func Needs(root fs.FS, name string) (chapter int) {
	for _, pattern := range []string{"/*.go", "/*/*.go"} {
		files, _ := fs.Glob(root, "projects/"+name+pattern) // the pattern is well formed
		for _, file := range files {
			src, _ := fs.ReadFile(root, file) // the compiler reports a file that cannot be read
			for _, found := range chapterImport.FindAllSubmatch(src, -1) {
				n, _ := strconv.Atoi(string(found[1]))
				chapter = max(chapter, n)
			}
		}
	}
	return chapter
}
