package site

import (
	"encoding/json"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo"
	"github.com/edo/edo/internal/author/preview/browser"
	"github.com/edo/edo/internal/book/lesson"
)

// places holds, for each query, the addresses that may come first. Two steps may write functions of one name.
type places map[string][]string

func (p places) add(url string, queries ...string) {
	for _, query := range queries {
		p[query] = append(p[query], url)
	}
}

var (
	boldTerm     = regexp.MustCompile(`\*\*([^*]+)\*\*(?:\]\(([^)]+)\))?`)
	codeTerm     = regexp.MustCompile("`([^`]+)`")
	markdownLink = regexp.MustCompile(`\]\(([^)]+)\)`)
	notInAnchor  = regexp.MustCompile(`\W+`)
)

// eachLine calls visit with each line of a page, and the address of its section.
func eachLine(t *testing.T, page lesson.Page, visit func(line, section string)) {
	src, err := lesson.ReadFile(edo.Source(), page.Source)
	require.NoError(t, err)
	section := page.URL()
	for line := range strings.Lines(string(src)) {
		if heading, ok := strings.CutPrefix(strings.Replace(line, "### ", "## ", 1), "## "); ok {
			anchor := strings.Trim(notInAnchor.ReplaceAllString(strings.ToLower(strings.ReplaceAll(heading, "'", "")), "-"), "-")
			if id, _, ok := lesson.StepHeading(strings.TrimSpace(heading)); ok {
				anchor = id.Anchor()
			}
			section = page.URL() + "#" + anchor
		}
		visit(line, section)
	}
}

// stepPlaces has each step's and stage's number, and the names of a step's functions.
func stepPlaces(t *testing.T, pages []lesson.Page) places {
	want := places{}
	for _, page := range pages {
		eachLine(t, page, func(line, section string) {
			if id, _, ok := lesson.StepHeading(strings.TrimSpace(strings.TrimPrefix(line, "### "))); ok && line[0] == '#' {
				want.add(section, id.String(), id.Label())
			}
		})
	}
	chapters, err := fs.Glob(edo.Source(), "chapters/0*")
	require.NoError(t, err)
	for _, dir := range chapters {
		decls, err := lesson.Decls(edo.Source(), dir)
		require.NoError(t, err)
		for _, d := range decls {
			if name := d.Names; d.Step.Chapter != 0 {
				want.add(path.Base(dir)+".html#"+d.Step.Anchor(), d.Package+"."+name[0], name[0], name[0][strings.Index(name[0], ".")+1:])
			}
		}
	}
	return want
}

// glossaryPlaces has the glossary's bold terms, headings, and the code in its columns of terms. A term
// leads where the glossary's link does. With no link, it leads to where a lesson has it in bold, or else to the glossary.
func glossaryPlaces(t *testing.T, pages []lesson.Page) places {
	want, bold, glossary := places{}, places{}, pages[len(pages)-1]
	for _, page := range pages {
		if page.Part != lesson.Front && page != glossary {
			eachLine(t, page, func(line, section string) {
				for _, term := range boldTerm.FindAllStringSubmatch(line, -1) {
					bold.add(section, strings.Trim(term[1], "`"))
				}
			})
		}
	}
	add := func(term, link, section string) {
		file, anchor, _ := strings.Cut(link, "#")
		i := slices.IndexFunc(pages, func(p lesson.Page) bool {
			return file == "" && p == glossary || p.Source == path.Join(glossary.Dir(), file)
		})
		if link != "" {
			want.add(strings.TrimSuffix(pages[i].URL()+"#"+anchor, "#"), term)
		} else if bold[term] != nil {
			want.add(bold[term][0], term)
		} else {
			want.add(section, term)
		}
	}
	eachLine(t, glossary, func(line, section string) {
		for _, term := range boldTerm.FindAllStringSubmatch(line, -1) {
			add(term[1], term[2], section)
		}
		if heading, ok := strings.CutPrefix(line, "### "); ok {
			add(strings.TrimSpace(heading), "", section)
		}
		if cells := strings.Split(line, " | "); len(cells) > 1 {
			link := append(markdownLink.FindStringSubmatch(line), "", "")[1]
			for _, term := range codeTerm.FindAllStringSubmatch(strings.Join(cells[:len(cells)-1], " "), -1) {
				add(term[1], link, section)
			}
		}
	})
	return want
}

func TestSearchLeadsToWhereAThingIsTaught(t *testing.T) {
	pages, err := lesson.Pages(edo.Source())
	require.NoError(t, err)
	steps, want := stepPlaces(t, pages), glossaryPlaces(t, pages)
	require.Greater(t, len(steps), 3*83)
	require.Greater(t, len(want), 100)
	maps.Copy(want, steps) // a function that the reader writes comes before a term of that name
	want.add("03-waker.html#dont-call-us", "lost wake", "lost wakeup", "Lost wake-up")
	want["EAGAIN"], want["eagain"] = []string{"04-reactor.html#two-bad-ways-to-read"}, want["EAGAIN"]
	want.add("04-reactor.html#step-4-4", "EINTR")
	want.add("04-reactor.html#step-4-2", "EPOLLET")
	want.add("chat.html#stage-chat-5", "EMFILE")
	want.add("04-reactor.html", "chapter 4")
	want.add("06-workstealing.html#too-many-wakes", "thundering herd", "search one another’s queues")
	want.add("glossary.html", "glossary")
	queries, err := json.Marshal(slices.Collect(maps.Keys(want)))
	require.NoError(t, err)

	r := newReader(t)
	r.open(onDisk(t, realBook(t))+"start.html", browser.Screen{})
	r.press("/thundring")
	r.sees(`$(".search mark").textContent`, "thundering")
	r.press(browser.Escape + "/EWAKE")
	r.sees(`$(".search [role=status]").textContent`, "Nothing matches “EWAKE”.")
	var first map[string]struct{ URL, Marked string }
	require.NoError(t, r.tab.Evaluate(`Object.fromEntries(`+string(queries)+`.map((query) => {
		Object.assign(document.querySelector(".search input"), { value: query }).dispatchEvent(new Event("input"));
		const hit = document.querySelector(".search li a");
		return [query, { url: hit?.getAttribute("href"), marked: hit?.querySelector("mark")?.textContent }];
	}))`, &first))
	letters := func(text string) string { return notInAnchor.ReplaceAllString(strings.ToLower(text), "") }
	for query, urls := range want {
		if got := first[query]; !slices.Contains(urls, got.URL) {
			t.Errorf("%q leads to %q, not to %q", query, got.URL, urls)
		} else if got.Marked == "" || !strings.HasPrefix(letters(got.Marked), letters(query)) {
			t.Errorf("the excerpt for %q marks %q", query, got.Marked)
		}
	}
}

func TestSearchWhileTheIndexIsAway(t *testing.T) {
	site := http.FileServerFS(asFS(build(t, smallBook(t))))
	var down atomic.Bool
	arrive := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/search-index.js" {
			if down.Load() {
				panic(http.ErrAbortHandler)
			}
			select {
			case <-arrive:
			case <-t.Context().Done():
			}
		}
		site.ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)

	const status = `$(".search [role=status]").textContent.slice(0, 17)`
	r := newReader(t)
	r.open(server.URL, browser.Screen{})
	down.Store(true)
	r.press("/doorb")
	r.sees(status, "The index could n")
	down.Store(false)
	r.press(browser.Enter)
	r.sees(status, "Loading the index")
	close(arrive)
	r.sees(`location.href`, server.URL+"/03-waker.html#whos-there")
}
