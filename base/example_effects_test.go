package base_test

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/xlc-vm/xlc/base"
)

func ExampleAllowRead() {
	folder := must(os.MkdirTemp("", "notes"))
	defer os.RemoveAll(folder)
	ctx := context.Background()

	writer := must(base.New(base.AllowWrite(folder)))
	must(writer.Eval(ctx, "save.hl", "io.file.save:/note.txt\n   .:Buy mugs", nil))

	reader := must(base.New(base.AllowRead(folder)))
	fmt.Println(must(reader.Eval(ctx, "load.x", `(io.file.load "/note.txt")`, nil)).Value())
	_, err := reader.Compile("delete.hl", "io.file.delete:/note.txt")
	fmt.Println(err)
	// Output:
	// Buy mugs <nil>
	// delete.hl:1:1: the slot "io.file.delete" is not granted; the host can grant it with base.AllowWrite
}

func ExampleAllowNet() {
	rates := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "1.25") })
	listed, other := httptest.NewServer(rates), httptest.NewServer(rates)
	defer listed.Close()
	defer other.Close()

	b := must(base.New(base.Allow("return"), base.AllowNet(listed.Listener.Addr().String())))
	fetch := must(b.Compile("fetch.hl", "http.get:x:@.arguments/*/url\nreturn:x:-/*/content"))
	fmt.Println(must(fetch.Run(context.Background(), map[string]any{"url": listed.URL})).Value())
	_, err := fetch.Run(context.Background(), map[string]any{"url": other.URL})
	fmt.Println(err != nil)
	// Output:
	// 1.25 <nil>
	// true
}

func ExampleConfig() {
	b := must(base.New(base.Allow("list"), base.Config("currency", "EUR")))
	fmt.Println(must(b.Eval(context.Background(), "a.x", `(list (config.get "currency") (config.get "PATH"))`, nil)).Value())
	// Output: [EUR <nil>] <nil>
}

func ExampleLogger() {
	withoutTime := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: withoutTime}))
	b := must(base.New(base.Allow("log.*"), base.Logger(logger.With("tenant", "acme"))))
	must(b.Eval(context.Background(), "a.hl", "log.info:priced", nil))
	// Output: level=INFO msg=priced tenant=acme
}

func ExampleOutput() {
	b := must(base.New(base.Allow("@print"), base.Output(os.Stdout)))
	must(b.Eval(context.Background(), "a.x", `(display "Hello, " arguments)`, "Ada"))
	// Output: Hello, Ada
}

func ExampleClock() {
	noon := func() time.Time { return time.Date(2030, time.May, 1, 12, 0, 0, 0, time.UTC) }
	b := must(base.New(base.Allow("@clock", "return"), base.Clock(noon)))
	fmt.Println(must(b.Eval(context.Background(), "now.hl", "date.now\nreturn:x:-", nil)).Value())
	// Output: 2030-05-01 12:00:00 +0000 UTC <nil>
}

func ExampleRandom() {
	draw := func() any {
		b := must(base.New(base.Allow("@random", "return"), base.Random(rand.NewPCG(1, 2))))
		return must(must(b.Eval(context.Background(), "draw.hl", "math.random\nreturn:x:-", nil)).Value())
	}
	first, second := draw(), draw()
	fmt.Println(first == second)
	// Output: true
}
