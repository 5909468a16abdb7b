package rewrite

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

const byteOrderMark = "\ufeff"

// Plain returns text without a byte order mark, and with LF line endings.
func Plain(text []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(text, []byte(byteOrderMark)), []byte("\r\n"), []byte("\n"))
}

// An Edit replaces the bytes At with Text, followed by the Piece of From if
// there is one. A piece brings the imports that it uses.
type Edit struct {
	At    Span
	Text  string
	From  *File
	Piece Span
}

// Append is the edit that adds one of from's declarations to the end of f.
func (f *File) Append(from *File, d Decl) Edit {
	end := len(bytes.TrimRight(f.Src, "\r\n"))
	return Edit{At: Span{end, end}, Text: "\n\n", From: from, Piece: d.All()}
}

// InsertAfter is the edit that adds one of from's declarations below prev.
func (f *File) InsertAfter(prev Decl, from *File, d Decl) Edit {
	end := f.pastComment(prev.Body.End)
	return Edit{At: Span{end, end}, Text: "\n\n", From: from, Piece: d.All()}
}

// Delete is the edit that removes d and the empty lines before it.
func (f *File) Delete(d Decl) Edit {
	return Edit{At: Span{len(bytes.TrimRight(f.Src[:d.Doc.Start], "\r\n")), f.pastComment(d.Body.End)}}
}

// Apply makes edits, which must not overlap, and then repairs the imports. A
// package that neither f nor a piece's file imports is looked up in known.
func (f *File) Apply(known Imports, edits ...Edit) (*File, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.At.Start, b.At.Start), cmp.Compare(a.At.End, b.At.End))
	})

	// The code that stays keeps its name for each package.
	own, needed := f.Imports(), Imports{}
	for _, r := range f.refs {
		if !slices.ContainsFunc(edits, func(e Edit) bool { return e.At.holds(r.offset) }) {
			if path := cmp.Or(own[r.name], known[r.name]); path != "" {
				needed[r.name] = path
			}
		}
	}
	for i, e := range edits {
		if e.From != nil {
			edits[i].Text += e.From.lend(e.Piece, needed, own, known)
		}
	}

	edited, err := Parse(f.Name, f.splice(edits...))
	if err != nil {
		return nil, err
	}
	return edited.withImports(needed)
}

// lend returns the text of piece and adds the packages that it uses to needed.
// Where a name is taken by another package, as with math/rand and math/rand/v2, the
// text uses a new name.
func (f *File) lend(piece Span, needed, borrower, known Imports) string {
	var text strings.Builder
	own, done := f.Imports(), piece.Start
	for _, r := range f.refs {
		path := cmp.Or(own[r.name], borrower[r.name], known[r.name])
		if path == "" || !piece.holds(r.offset) {
			continue
		}
		name := r.name
		for needed[name] != "" && needed[name] != path {
			name += "2"
		}
		needed[name] = path
		text.WriteString(f.Text(Span{done, r.offset}) + name)
		done = r.offset + len(r.name)
	}
	return text.String() + f.Text(Span{done, piece.End})
}

// lineEnding returns the line ending of src's first line.
func lineEnding(src []byte) string {
	if first, _, _ := bytes.Cut(src, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		return "\r\n"
	}
	return "\n"
}

// splice returns the source with each edit's Text in place. The edits are in order.
func (f *File) splice(edits ...Edit) []byte {
	newline := lineEnding(f.Src)
	var out []byte
	done := 0
	for _, e := range edits {
		out = append(out, f.Src[done:e.At.Start]...)
		out = append(out, strings.ReplaceAll(e.Text, "\n", newline)...)
		done = e.At.End
	}
	return append(out, f.Src[done:]...)
}
