package lib_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
)

func newBase(t testing.TB, options ...base.Option) *base.Base {
	b, err := base.New(append([]base.Option{base.Allow("@pure", "@print")}, options...)...)
	require.NoError(t, err)
	return b
}

// echo returns what a form's value, or the value that it raises, is written as.
func echo(t *testing.T, s *base.Session, form string) string {
	result, err := s.Eval(t.Context(), form)
	if err != nil {
		result, err = s.Eval(t.Context(), "(guard (e e) "+form+")")
	}
	require.NoError(t, err, form)
	if result.IsNull() {
		return "()"
	}
	text, err := result.Text()
	require.NoError(t, err, form)
	return text
}

// Each line in testdata is a form, an arrow and an echo. The forms of a file share a session.
func TestScripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			script, err := os.ReadFile(path)
			require.NoError(t, err)
			session := newBase(t).Session(base.XLang)
			for line := range strings.Lines(string(script)) {
				form, want, _ := strings.Cut(strings.TrimSpace(line), " → ")
				assert.Equal(t, want, echo(t, session, form), form)
			}
		})
	}
}

const awkwardData = `
(def nested (fn (_ n) (List fold (fn (_ inner _) (list inner)) '(0) (List range 0 n))))
(def shared (fn (_) (List fold (fn (_ x _) (pair x x)) 1 (List range 0 60))))
(def cycle (fn (_) (let ((v (Vector make 2 0))) (Vector set! 0 v v))))
(def big (fn (_) (Str make 1000000 #\a)))
`

func TestDeepDataWorks(t *testing.T) {
	session := newBase(t).Session(base.XLang)
	assert.Equal(t, "(#t (0) 200003 1)", echo(t, session, awkwardData+`
		(let ((a (nested 100000)) (b (nested 100000)))
		  (list (equal? a b) (List flatten a) (Str8 length (Str str a)) (List length (List distinct (list a b)))))`))
}

func TestSortsByRankAgreeWithComparisons(t *testing.T) {
	session := newBase(t).Session(base.XLang)
	for _, key := range []string{
		"7", "(% n 5)", "(- n 500)", "(* n -70001)", "(* (- n 500) 18000000000000000)", "(/ (- n 500) 7.0)",
		"(- 9223372036854775807 n)", "(+ 1.0 (* n 0.000000000000001))",
	} {
		assert.Equal(t, "(#t #t)", echo(t, session, `
			(let ((key (fn (_ n) `+key+`)) (numbers (List times 3000 (fn (_ i) (% (* i 7919) 1009)))))
			  (def keys (List map key numbers))
			  (list (equal? (List sort-by key numbers) (List sort (fn (_ a b) (< (key a) (key b))) numbers))
			        (equal? (List sort > keys) (List sort (fn (_ a b) (> a b)) keys))))`), key)
	}
}

func TestHazardsStop(t *testing.T) {
	b := newBase(t, base.Fuel(5_000_000), base.Memory(8<<20), base.MaxOutput(1<<20), base.Depth(1000))
	for _, form := range []string{
		`(Str repeat 1099511627776 "a")`, `(Str make 9223372036854775807)`, `(Str pad-left 1099511627776 #\a "")`,
		`(Str format "{:2000000000}" 1)`, `(Str format "{:.9223372036854775807}" 1.5)`,
		`(List range 0 4611686018427387904)`, `(List range -9223372036854775808 9223372036854775807)`,
		`(List repeat 4611686018427387904 0)`, `(List times 4611686018427387904 list)`,
		`(Vector make 9223372036854775807 0)`, `(List unfold null? list list 1)`, `(Fn until null? list 1)`,
		`(display (shared))`, `(Str str (shared))`, `(equal? (shared) (shared))`, `(List flatten (shared))`,
		`(List distinct (list (shared) (shared)))`, `(write (cycle))`, `(Str str (cycle))`, `(equal? (cycle) (cycle))`,
		`(Str join (big) (List repeat 100 ""))`, `(apply (method-ref Str append) (List repeat 100 (big)))`,
		`(Str replace "a" (big) "aaaaaaaaaaaaaaaaaaaa")`, `(Regex replace-all "aaaaaaaaaaaaaaaaaaaa" (fn (_ s) (big)) #/a/)`,
		`(List map (fn (_ n) (big)) (List range 0 15))`, `(Vector build 15 (fn (_ n) (big)))`,
		`(List sort-by (fn (_ n) (big)) (List range 0 15))`, `(List times 15 (fn (_ n) (Fn const (big))))`,
		`(List group-by (fn (_ n) (big)) (List range 0 15))`,
		`((fn (again) (Type make "T" ()) (again)))`, `((fn (again) (List sort (fn (_ a b) (again)) '(1 2))))`,
		`(write (Type make-instance (Type make "T" (list (pair 'write (fn (_ x) (write x))))) 0))`,
		`(Str str (Type make-instance (Type make "T" (list (pair 'write (fn (_ x) (Str str (big) x))))) 0))`,
		`((List fold (fn (_ f n) (Fn compose list f)) list (List range 0 200000)) 1)`,
		`(let ((b (Base make-tok)))
		   (b make-type "T" (list (pair 'analyse (fn (again buffer) (%buffer-unread buffer) again))))
		   (Tok read-str b "a"))`,
	} {
		_, err := b.Eval(t.Context(), "hazard.x", awkwardData+"(guard (e 'caught) "+form+")", nil)
		var limit *base.LimitError
		assert.ErrorAs(t, err, &limit, form)
	}
}

func TestAPrinterThatWaitsForAHandlerCountsAsMemory(t *testing.T) {
	_, err := newBase(t, base.Memory(8<<20)).Eval(t.Context(), "waiting.x", `
		(def bottom (Type make-instance (Type make "T" (list (pair 'write (fn (_ x) (write deep))))) 0))
		(def deep (List fold (fn (_ inner _) (list inner)) bottom (List range 0 20000)))
		(write deep)`, nil)
	assert.ErrorContains(t, err, "memory limit")
}

func TestReflectionGivesNoWayToPrint(t *testing.T) {
	const form = `((first ((Type wrap (Type of 0)) cell 'type-write-stack)) 42)`
	var out strings.Builder
	assert.Equal(t, "()", echo(t, newBase(t, base.Output(&out)).Session(base.XLang), form))
	denied := newBase(t, base.Output(&out), base.Deny("write"))
	assert.Equal(t, "Unbound SYMBOL 'write'", echo(t, denied.Session(base.XLang), form))
	assert.Equal(t, "42", out.String())
}

func TestAFailedCaptureEnds(t *testing.T) {
	var out strings.Builder
	echo(t, newBase(t, base.Output(&out)).Session(base.XLang), `
		(def bad (Type make-instance (Type make "T" (list (pair 'write (fn (_ x) (display "lost") (error 1))))) 0))
		(guard (e (display "seen")) (Io write-to-str bad))`)
	assert.Equal(t, "seen", out.String())
}

func TestReadingStandardInput(t *testing.T) {
	b := newBase(t, base.Allow("@stdin"), base.Stdin(strings.NewReader("(a\n b) 12é ; end")))
	assert.Equal(t, `(('a 'b) #\space #\1 #\2 'é () ())`, echo(t, b.Session(base.XLang),
		"(list (Io read) (Io read-char) (Io read-char) (Io read-char) (Io read) (Io read) (Io read-char))"))

	silent, sink := io.Pipe()
	defer sink.Close()
	b = newBase(t, base.Allow("@stdin"), base.Stdin(silent), base.Timeout(20*time.Millisecond))
	_, err := b.Eval(t.Context(), "wait.x", "(guard (e 0) (Io read))", nil)
	var limit *base.LimitError
	assert.ErrorAs(t, err, &limit)
}

func BenchmarkLibrary(b *testing.B) {
	const data = `
		(def numbers (List map (fn (_ n) (% (* n 7919) 1009)) (List range 0 1000)))
		(def words (List map %number->str numbers))
		(def line (Str join "," words))
		(def table (List zip '(a b c d e f g h) numbers))`
	for _, c := range [...]struct {
		name, form string
		passes     int
	}{
		{"range", "(List range 0 1000)", 1},
		{"map", "(List map (fn (_ n) (+ n 1)) numbers)", 1},
		{"filter", "(List filter (fn (_ n) (< n 500)) numbers)", 1},
		{"fold", "(List fold (fn (_ sum n) (+ sum n)) 0 numbers)", 1},
		{"sort", "(List sort < numbers)", 1},
		{"sort-closure", "(List sort (fn (_ a b) (< a b)) numbers)", 1},
		{"join", `(Str join "," words)`, 1},
		{"split", `(Str split "," line)`, 1},
		{"get", "(Assoc get 'e table)", 1000},
		{"put", "(Assoc put 'e i table)", 1000},
		{"vector", "(Vector ref 1 #(1 2))", 1000},
		{"append", `(Str append "left" "right")`, 1000},
		{"str", `(Str str "item " i)`, 1000},
		{"format", `(Str format "item {}" i)`, 1000},
		{"raise", `(guard (e e) (Err raise 'k "m" i))`, 1000},
	} {
		b.Run(c.name, func(b *testing.B) {
			program, err := newBase(b, base.Fuel(1<<50), base.Timeout(time.Hour)).Compile("bench.x",
				fmt.Sprintf("%s (let loop ((i 0)) (when (< i %d) %s (loop (+ i 1))))", data, b.N*c.passes, c.form))
			require.NoError(b, err)
			result, err := program.Run(b.Context(), nil)
			require.NoError(b, err)
			b.ReportMetric(float64(result.Usage().Fuel)/float64(b.N), "fuel/op")
		})
	}
}
