//edo:reference

package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func parseInPieces(data []byte, size int) (requests [][]string, err error) {
	var p parser
	for piece := range slices.Chunk(data, size) {
		p.feed(piece)
		for {
			args, err := p.next()
			if err != nil {
				return requests, err
			}
			if args == nil {
				break
			}
			requests = append(requests, args)
		}
	}
	return requests, nil
}

func FuzzParser(f *testing.F) {
	for _, seed := range []string{
		"*2\r\n$4\r\nECHO\r\n$4\r\n\r\n\r\n\r\n", "PING a\r\n\r\n*0\r\n*-1\r\nGET b\n", "*1\r\n$-1\r\n",
		"*1\r\n:1\r\n", "*2147483648\r\n", "*1\r\n$9223372036854775807\r\n", "*1\r\n$0\r\n\r\n*",
	} {
		f.Add([]byte(seed), uint8(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, size uint8) {
		whole, wholeErr := parseInPieces(data, len(data)+1)
		split, splitErr := parseInPieces(data, int(size)+1)
		require.Equal(t, whole, split, "where the reads end must not matter")
		require.Equal(t, wholeErr, splitErr)

		for _, request := range append(whole, []string{string(data)}) {
			require.NotEmpty(t, request)
			var items []reply
			for _, arg := range request {
				items = append(items, bulk(arg))
			}
			again, err := parseInPieces([]byte(array(items...)), int(size)+1)
			require.NoError(t, err)
			require.Equal(t, [][]string{request}, again, "a request must survive being written and parsed")
		}
	})
}
