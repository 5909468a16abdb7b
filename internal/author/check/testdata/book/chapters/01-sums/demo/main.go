package main

import (
	"fmt"

	sums "github.com/edo/edo/chapters/01-sums"
)

func main() { fmt.Println("distance", sums.Distance(2, 5)) }
