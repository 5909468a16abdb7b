// Package budget is chapter 7: what to do about a task that will not give its
// thread back. A budget stops the task that never has to wait, and a pool of spare
// threads takes the calls that block. It ends with a server on all seven chapters.
package budget
