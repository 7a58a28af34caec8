// Command empty does nothing. It shows what any Go program costs to start.
package main

func main() {}
