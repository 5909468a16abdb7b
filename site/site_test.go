package site

import (
	"bytes"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/edo/edo"
	"github.com/edo/edo/internal/book/lesson"
)

const (
	chapterDir = "chapters/03-waker/"
	lessonFile = chapterDir + "lesson.md"
)

// smallBook returns a copy of testdata/book that a test may change.
func smallBook(t testing.TB) fstest.MapFS {
	book, disk := fstest.MapFS{}, os.DirFS("testdata/book")
	require.NoError(t, fs.WalkDir(disk, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			book[name] = &fstest.MapFile{}
			book[name].Data, err = fs.ReadFile(disk, name)
		}
		return err
	}))
	return book
}

func build(t *testing.T, source fs.FS) map[string][]byte {
	files, err := Build(source)
	require.NoError(t, err)
	return files
}

// checkAddresses follows every href and src in the finished HTML.
func checkAddresses(t *testing.T, files map[string][]byte) {
	places := map[string]bool{}
	var addresses []string
	for name, data := range files {
		places[name] = true
		if !strings.HasSuffix(name, ".html") {
			continue
		}
		doc, err := html.Parse(bytes.NewReader(data))
		require.NoError(t, err)
		for node := range doc.Descendants() {
			for _, attr := range node.Attr {
				switch {
				case attr.Key == "id":
					assert.False(t, places[name+"#"+attr.Val], "%s has two of #%s", name, attr.Val)
					places[name+"#"+attr.Val] = true
				case attr.Key != "href" && attr.Key != "src", node.Data == "a" && strings.HasPrefix(attr.Val, "http"):
				case strings.HasPrefix(attr.Val, "#"):
					addresses = append(addresses, name+attr.Val)
				default:
					addresses = append(addresses, attr.Val)
				}
			}
		}
	}
	require.NotEmpty(t, addresses)
	for _, address := range addresses {
		assert.True(t, places[address], "nothing is at %s", address)
	}
}

// From what the command carries, not from the checkout, which holds more.
var buildRealBook = sync.OnceValues(func() (map[string][]byte, error) { return Build(edo.Source()) })

func realBook(t *testing.T) map[string][]byte {
	files, err := buildRealBook()
	require.NoError(t, err)
	return files
}

func TestTheBookBuilds(t *testing.T) { checkAddresses(t, realBook(t)) }

func TestTheGlossaryNamesWhatExists(t *testing.T) {
	glossary, err := os.ReadFile("pages/glossary.md")
	require.NoError(t, err)
	names := regexp.MustCompile(`\b(final|future|timer)\.([A-Z]\w*)`).FindAllStringSubmatch(string(glossary), -1)
	require.NotEmpty(t, names)
	for _, name := range names {
		_, err := lesson.Lookup(os.DirFS(".."), strings.TrimSuffix("final/"+name[1], "/final"), name[2])
		assert.NoError(t, err)
	}
}

func TestAChapterShowsItsSource(t *testing.T) {
	files := build(t, smallBook(t))
	checkAddresses(t, files)
	page := string(files["03-waker.html"])
	for _, want := range []string{
		"<h1>The Waker</h1>", `<h2 id="whos-there">`, `<h3 id="step-3-1">`, "--json",
		"chapters/03-waker/<b>task.go:4</b>", "&lt;b&gt;one&lt;/b&gt;", "got &lt;nil&gt;",
		"Wake queues the task, unless it is queued already.", "TODO step 3.1", "go test ./chapters/03-waker -run TestStep3_01<",
		"<b>park_other.go</b>", "<b>Figure 3.2</b> The caption. Backquotes mark <code>code</code>.",
		`<div class="table wordy"`, `<td data-label="State">idle</td>`,
		`<a rel="prev" href="index.html">`, `<a rel="next" href="tour.html">`,
	} {
		assert.Contains(t, page, want)
	}
	assert.NotContains(t, page, "edo:step")
}

func TestFilesSavedOnWindowsGiveTheSameSite(t *testing.T) {
	book := smallBook(t)
	want := build(t, book)
	for _, file := range book {
		file.Data = append([]byte("\ufeff"), bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n"))...)
	}
	assert.Equal(t, want, build(t, book))
}

func TestAFaultFailsTheBuildWithItsLine(t *testing.T) {
	for markdown, want := range map[string]string{
		"A\n[b](nowhere.md)":                     `:4: broken link: "nowhere.md"`,
		"[b](task.go)":                           `:3: broken link: "task.go"`,
		"[b]()":                                  `:3: broken link: ""`,
		"[b](#nowhere)":                          ":3: broken link: " + lessonFile + " has no heading #nowhere",
		"| a |\n|---|\n| [b](index.html#no) |":   ":5: broken link: site/pages/index.md has no heading #no",
		"[b][nowhere]":                           ":3: broken link: nothing defines [nowhere]",
		"{{code Task.Gone}}":                     ":3: chapters/03-waker declares no Task.Gone",
		"> [!NOTE]\n> {{code final/gone Task}}":  ":4: there is no package final/gone",
		"{{figure gone}}":                        ":3: there is no figure chapters/03-waker/figures/gone.svg",
		"{{run demo}}":                           ":3: {{run demo}} is not recorded",
		"{{map kitchen}}":                        `:3: the map has no "kitchen"`,
		"{{step 3.9}}":                           ":3: no function in chapters/03-waker is marked as step 3.9",
		"{{steps 3.1}}":                          `:3: there is no directive "steps"`,
		"See {{code Task}}":                      ":3: a directive in this paragraph",
		"- See {{code Task}}":                    ":3: a directive in this paragraph",
		"![a](b.png)":                            ":3: pictures are SVG",
		"A\nPoll<T>":                             `:4: "<T>" would be read as HTML`,
		"<!-- a --> and words that would vanish": `:3: "<!-- a --> and`,
		"> [!TIP]":                               ":3: [!TIP] cannot stand here",
		"[!ANSWER]":                              ":3: [!ANSWER] cannot stand here",
		"```goo\n```":                            `:3: there is no language "goo"`,
		"```sequence\nlanes: A, B\nC: x\n```":    `:5: "C" names a lane`,
		"# Another":                              `:3: a page has one "# " heading`,
	} {
		book := smallBook(t)
		title, rest, _ := strings.Cut(string(book[lessonFile].Data), "\n")
		book[lessonFile].Data = []byte(title + "\n\n" + markdown + "\n" + rest)
		files, err := Build(book)
		assert.ErrorContains(t, err, lessonFile+want)
		assert.Contains(t, files, "03-waker.html")
	}
}

func TestAFaultBesideTheLessonFailsTheBuild(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{"lesson.md", "{{step 3.2}}", "", "no {{step 3.2}} for chapters/03-waker/park_linux.go:6"},
		{"lesson.md", "{{step 3.2}}", "{{step 3.1}}", "step 3.1 already has a card"},
		{"lesson.md", "Step 3.1: ", "", `under a heading "### Step 3.1: Title"`},
		{"lesson.md", "# Chapter", "Chapter", "start the page with its title"},
		{"hints.md", "## 3.1", "## one", "hints.md:1: "},
		{"hints.md", "`queued`", "[a](b.md)", "in this step's hints: broken link"},
		{"figures/states.svg", `class="box"`, `fill="red"`, "states.svg:4: <rect> cannot have fill"},
		{"recorded/blank-3.1.txt", "$ ", "", "blank-3.1.txt:1: a recording starts with"},
		{"task.go", "struct {", "struct", "task.go:"},
	} {
		book := smallBook(t)
		file := book[chapterDir+c.file]
		file.Data = bytes.Replace(file.Data, []byte(c.old), []byte(c.new), 1)
		_, err := Build(book)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestPagesCannotShareAName(t *testing.T) {
	for _, name := range []string{"20-tour", "print"} {
		book := smallBook(t)
		book["site/pages/"+name+".md"] = &fstest.MapFile{Data: []byte("# Another")}
		_, err := Build(book)
		assert.ErrorContains(t, err, name+".md:1: another page is already called")
	}
}

func FuzzBuild(f *testing.F) {
	book := smallBook(f)
	f.Add(book[lessonFile].Data)
	f.Add([]byte("#\n##\n> [!NOTE]\n> [!ANSWER] a\n> [!ANSWER]\n```go <script>\n<script>"))
	f.Fuzz(func(t *testing.T, markdown []byte) {
		book[lessonFile].Data = markdown
		files, _ := Build(book)
		_, text, found := bytes.Cut(files["03-waker.html"], []byte("<main"))
		require.True(t, found)
		require.NotContains(t, string(text), "<script")
	})
}
