// Package measure is the part that every contestant shares. docs/benchmark.md describes the arguments and the output.
package measure

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// The job, from the command line.
var (
	Target = os.Args[5]
	Args   = os.Args[6:]
	IsHTTP = strings.HasPrefix(Target, "http:")
)

// Must ends the program at an error.
func Must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	Must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// Run measures echo, which must return its text.
func Run(echo func(text string) string) {
	repeat := func(count string) {
		for range Must(strconv.Atoi(count)) {
			if text := os.Args[4]; echo(text) != text {
				log.Fatal("wrong result")
			}
		}
	}
	repeat(os.Args[2])
	startCPU, start := cpuTime(), time.Now()
	repeat(os.Args[3])
	fmt.Printf("{\"cpuSeconds\":%v,\"wallSeconds\":%v}\n", (cpuTime() - startCPU).Seconds(), time.Since(start).Seconds())
}
