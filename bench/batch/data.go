//go:build unix

package main

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
)

// generate writes the same orders each time, and returns their size.
func generate(path string, count int) (int64, error) {
	file, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	random, out := rand.New(rand.NewPCG(1, 1)), bufio.NewWriter(file)
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	var size int64
	for i := range count {
		n, _ := fmt.Fprintf(out, `{"id":%d,"customer":"customer-%05d","country":%q,"price":%d.%02d,"quantity":%d,"member":%t,`+
			`"sku":"SKU-%04d-%s","created":"2026-%02d-%02dT%02d:%02d:00Z","tags":[%q,%q],"note":%q}`+"\n",
			1_000_000+i, random.IntN(100_000), pick("DE", "FR", "NO", "US", "JP"), 1+random.IntN(500), random.IntN(100),
			1+random.IntN(20), random.IntN(3) == 0, random.IntN(10_000), pick("S", "M", "L", "XL"),
			1+random.IntN(12), 1+random.IntN(28), random.IntN(24), random.IntN(60), pick("web", "app", "store"),
			pick("promo", "gift", "new"), pick("leave at the door", "call first", "ring twice", "côté jardin, merci"))
		size += int64(n)
	}
	return size, cmp.Or(out.Flush(), file.Close())
}

// digest stands for a file's results, in order and to the last bit, however their numbers are spelled.
type digest struct {
	lines int
	hash  uint64
}

func digestOf(path string) (d digest, err error) {
	file, err := os.Open(path)
	if err != nil {
		return d, err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		result, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimPrefix(lines.Text(), `{"result":`), "}"), 64)
		if err != nil {
			return d, err
		}
		d = digest{d.lines + 1, d.hash*1099511628211 + math.Float64bits(result)}
	}
	return d, lines.Err()
}
