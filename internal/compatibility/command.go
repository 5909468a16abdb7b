package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	helpCommands = regexp.MustCompile(`(?s)Commands:\n.*?\n\n`)
	helpCommand  = regexp.MustCompile(`(?m)^  (\S+)`)
	helpFlag     = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \w+)?  `)
)

// commands lists each command and flag that the help shows, one a line.
func (p product) commands() (string, error) { return p.commandsUnder(nil) }

func (p product) commandsUnder(words []string) (string, error) {
	help, err := run(p.scratch, p.edo, append(words, "--help")...)
	if err != nil {
		return "", err
	}
	command := strings.Join(append([]string{"edo"}, words...), " ")
	list := command + "\n"
	for _, flag := range helpFlag.FindAllStringSubmatch(help, -1) {
		if flag[3] != "" {
			flag[3] = " VALUE" // the help is free to call it something else
		}
		for _, name := range flag[1:3] {
			if name != "" {
				list += command + " " + name + flag[3] + "\n"
			}
		}
	}
	for _, name := range helpCommand.FindAllStringSubmatch(strings.Join(helpCommands.FindAllString(help, -1), ""), -1) {
		more, err := p.commandsUnder(append(words, name[1]))
		if err != nil {
			return "", err
		}
		list += more
	}
	return list, nil
}

// routes lists the addresses that a bookmark or a script may hold. The book's
// styles and scripts are not among them: only its own pages ask for those.
func (p product) routes() (string, error) {
	site := filepath.Join(p.scratch, "site")
	if _, err := run(p.scratch, p.edo, "site", "-o", site); err != nil {
		return "", err
	}
	pages, err := fs.Glob(os.DirFS(site), "*.html")
	return "/\n/progress.json\n/" + strings.Join(pages, "\n/") + "\n", err
}
