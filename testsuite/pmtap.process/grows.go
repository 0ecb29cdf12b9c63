// SPDX-License-Identifier: GPL-2.0-only
// Calls each of three functions 501 times, deep enough that their stacks must grow. Go checks for room in another
// way for each size of frame.
package main

//go:noinline
func small(n int) int {
	if n == 0 {
		return 0
	}
	return small(n-1) + 1
}

//go:noinline
func large(n int) int {
	var room [100]int
	if room[n%100] = n; n == 0 {
		return 0
	}
	return large(n-1) + room[n%7]
}

//go:noinline
func huge(n int) int {
	var room [1000]int
	if room[n] = n; n == 0 {
		return 0
	}
	return huge(n-1) + room[n%7]
}

func main() {
	done := make(chan int)
	for _, function := range []func(int) int{small, large, huge} {
		go func() { done <- function(500) }()
		<-done
	}
}
