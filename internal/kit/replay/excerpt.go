package replay

// An Excerpt says that a replay holds some of the events of a trace file.
type Excerpt struct {
	First  int    `json:"first"` // the numbers of the first and last events that the page can go to
	Last   int    `json:"last"`
	Total  int    `json:"total"`  // how many events the file has
	Served bool   `json:"served"` // the page can ask its server for more
	Tasks  []Task `json:"tasks"`  // those that the replay's events are about
}

// A Task is what a trace file says of one task.
type Task struct {
	Key    string   `json:"key"`
	Name   string   `json:"name"`
	Facts  []string `json:"facts"`
	Events int      `json:"events"` // how many of the file's events are about it
}
