package rewrite

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// CheckEncoding returns an error that says how to mend src, if Go cannot read it as text.
func CheckEncoding(name string, src []byte) error {
	const mend = "Go reads only UTF-8: in your editor, save the file with that encoding"
	if bytes.HasPrefix(src, []byte("\xff\xfe")) || bytes.HasPrefix(src, []byte("\xfe\xff")) || bytes.Contains(src[:min(len(src), 2)], []byte{0}) {
		return fmt.Errorf("%s:1: the file is saved as UTF-16. %s", name, mend)
	}
	if bytes.Contains(src, []byte("\r")) && !bytes.Contains(src, []byte("\n")) {
		return fmt.Errorf("%s:1: the lines end with CR alone, so Go sees one long line: in your editor, save the file with LF line endings", name)
	}
	for i, line := range bytes.Split(src, []byte("\n")) {
		if !utf8.Valid(line) {
			return fmt.Errorf("%s:%d: this line is not UTF-8; it may be GBK, Shift JIS or Latin-1. %s", name, i+1, mend)
		} else if bytes.Contains(line, []byte{0}) {
			return fmt.Errorf("%s:%d: this line holds a NUL character, which Go refuses and your editor may not show: type the line again", name, i+1)
		}
	}
	return nil
}
