package main

import "fmt"

func main() { fmt.Println("no distance after 12 ms") }
