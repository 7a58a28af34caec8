package hltest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator writes random programs that mix paths, loops, calls and changes to the tree. Most of what it writes makes
// sense, so that runs go deep; wildness is the chance in 100 of a choice that may not.
type generator struct {
	*rand.Rand
	out      strings.Builder
	indent   int
	wildness int
	// budget is how many more statements to write.
	budget int
	// numbers, lists and items are paths that are likely to lead to a number, a list of records and a record.
	numbers, lists, items []string
	functions             []string
	inBuilder             bool
	// referring is whether the program keeps references as values.
	referring bool
	counters  int
}

func newGenerator(seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 7))}
	g.wildness, g.budget = []int{0, 0, 2, 8}[g.IntN(4)], 4+g.IntN(30)
	g.referring = g.chance(40)
	return g
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) oneOf(choices ...func()) { choices[g.IntN(len(choices))]() }

// line writes a node, and its children.
func (g *generator) line(text string, children ...func()) {
	fmt.Fprintf(&g.out, "%s%s\n", strings.Repeat("   ", g.indent), text)
	g.indent++
	for _, write := range children {
		write()
	}
	g.indent--
}

func (g *generator) leaf(text string) func() { return func() { g.line(text) } }

func (g *generator) under(text string, children ...func()) func() {
	return func() { g.line(text, children...) }
}

func (g *generator) number() string {
	if g.chance(g.wildness) {
		return g.pick("", ":text", ":bool:true", ":double:1.5", ":decimal:2.50", ":int:2147483647")
	}
	return fmt.Sprintf(":%s:%d", g.pick("int", "int", "long"), g.IntN(6))
}

func (g *generator) wildPath() string {
	path := g.pick("..", ".", "-", "+", "@.a", "@.list", "@.dp/#", "@.arguments", "@get-value", "@if", "^.lambda", "--", "@signal")
	for range g.IntN(4) {
		path += "/" + g.pick("*", "*", "**", "0", "1", "-", "+", ".", "n", "k", ".a", "[0,1]", "[n|k]", "=2", "#", "!k", "{@.key}", "={@.a}")
	}
	return path
}

func (g *generator) numberPath() string {
	switch {
	case g.chance(g.wildness):
		return g.wildPath()
	case len(g.items) > 0 && g.chance(35):
		return g.pick(g.items...) + g.pick("/*/n", "/*/n", "/*/n", "/*/n", "/0", "")
	case g.chance(8):
		return g.pick(g.lists...) + g.pick("/0/*/n", "/0/-/*/n", "/*/[0,1]/*/n")
	}
	return g.pick(g.numbers...)
}

func (g *generator) listPath() string {
	if g.chance(g.wildness) {
		return g.wildPath()
	}
	return g.pick(g.pick(g.lists...), g.lists[len(g.lists)-1])
}

func (g *generator) itemsPath() string {
	return g.listPath() + g.pick("/*", "/*", "/*", "/*", "/*/[0,2]", "/*/*/k/=a/.", "/0", "/*/{@.key}", "/*/*/n/={@.a}/.")
}

// operand writes a child that gives a number.
func (g *generator) operand() {
	switch g.IntN(8) {
	case 0, 1:
		g.line("." + g.number())
	case 2, 3:
		g.line(".:x:" + g.numberPath())
	default:
		g.computation()
	}
}

func (g *generator) computation() {
	switch g.IntN(9) {
	case 0, 1, 2:
		g.line("get-value:x:" + g.numberPath())
	case 3:
		g.line("get-count:x:" + g.itemsPath())
	case 4:
		g.line("get-first-value:x:"+g.pick(g.numberPath(), "@.none", "@.arguments/*/none"), g.operand)
	case 5:
		g.line(g.pick("math.add", "math.max"), g.leaf("."+g.number()), g.operand)
	default:
		g.line(g.pick("math.add", "math.subtract", "math.multiply", "math.min")+":x:"+g.numberPath(), g.operand)
	}
}

func (g *generator) condition() {
	switch g.IntN(10) {
	case 0:
		g.line(g.pick("and", "or"), g.condition, g.condition)
	case 1:
		g.line("not", g.condition)
	case 2:
		g.line(g.pick("exists", "not-exists", "null", "not-null") + ":x:" + g.pick(g.itemsPath(), g.numberPath(), "@.arguments/*/none"))
	case 3:
		g.line(".:x:" + g.numberPath())
	default:
		g.line(g.pick("eq", "neq", "lt", "lte", "mt", "mte")+":x:"+g.numberPath(), g.operand)
	}
}

func (g *generator) record() {
	g.line(g.pick(".", ".", "a"), g.leaf("n"+g.number()), g.leaf("k:"+g.pick("a", "b")))
	if g.chance(5) {
		g.indent++
		g.line("n" + g.number())
		g.indent--
	}
}

func (g *generator) records() {
	for range 1 + g.IntN(3) {
		g.record()
	}
}

// block writes statements, whose declarations end with it.
func (g *generator) block() {
	numbers, lists := g.numbers, g.lists
	for count := 1 + g.IntN(4); count > 0 && g.budget > 0; count-- {
		g.statement()
	}
	g.numbers, g.lists = numbers, lists
}

func (g *generator) lambda() { g.line(".lambda", g.block) }

func (g *generator) withItem(path string, write func()) func() {
	return func() {
		items := g.items
		g.items = []string{path}
		write()
		g.items = items
	}
}

func (g *generator) knowNumber(path string) {
	g.numbers = append(g.numbers[:len(g.numbers):len(g.numbers)], path)
}
func (g *generator) knowList(path string) {
	g.lists = append(g.lists[:len(g.lists):len(g.lists)], path)
}

func (g *generator) statement() {
	g.budget--
	if g.chance(g.wildness) {
		g.wildStatement()
		return
	}
	if g.referring && g.chance(30) {
		g.referral()
		return
	}
	g.oneOf(g.declaration, g.assignment, g.assignment, g.change, g.change, g.branch, g.loop, g.call, g.reading, g.other)
}

func (g *generator) declaration() {
	if name := g.pick(".a", ".b", ".c"); g.chance(70) {
		g.line(name + g.pick(g.number(), g.number(), ":x:"+g.numberPath()))
		g.knowNumber("@" + name)
	} else {
		g.line(".rows", g.records)
		g.knowList("@.rows")
	}
}

func (g *generator) assignment() {
	switch target := g.numberPath(); g.IntN(4) {
	case 0:
		g.line(g.pick("math.increment", "math.decrement") + ":x:" + target)
	case 1:
		g.line("math.increment:x:"+target, g.operand)
	default:
		g.line("set-value:x:"+target, g.operand)
	}
}

func (g *generator) change() {
	template := g.under(".", g.under(".", g.leaf("n:x:"+g.numberPath()), g.leaf("k:a")))
	switch g.IntN(10) {
	case 9:
		g.line("set-name:x:+/+/*/*", g.leaf(g.pick(".:x:@.key", ".:.a", ".:.dp", ".:x:"+g.numberPath())))
		fallthrough
	case 0, 1:
		g.line("unwrap:x:+/*/*/*")
		g.line("add:x:"+g.pick(g.listPath(), "@.out"), template)
	case 2:
		g.line("add:x:"+g.pick(g.listPath(), "@.out", "@.out"), g.leaf("get-nodes:x:"+g.itemsPath()))
	case 3:
		g.line("remove-nodes:x:" + g.listPath() + g.pick("/1", "/**/k", "/*/*/k", "/*/[1,1]"))
	case 4:
		g.line(g.pick("insert-before", "insert-after")+":x:"+g.listPath()+"/0", g.under(".", g.record))
	case 5:
		g.line("set-name:x:"+g.itemsPath(), g.leaf(".:"+g.pick("a", "b")))
	case 6:
		g.line("unwrap:x:+/+/*/*")
		g.line("set-name:x:+/*/*", g.operand)
		g.line("add:x:@.out", g.under(".", g.leaf("name:x:"+g.numberPath())))
	case 7:
		g.line("set-value:x:+/*/*/*/n", g.operand)
		g.line("add:x:@.out", g.under(".", g.record))
	default:
		g.line("add:x:../*/yield", g.under(".", g.leaf("late"+g.number())))
	}
}

func (g *generator) branch() {
	if g.chance(20) {
		g.line("switch:x:"+g.numberPath(), g.leaf("case:int:0"), g.under("case:int:1", g.block),
			g.under("case:x:"+g.numberPath(), g.block), g.under("default", g.assignment))
		return
	}
	if g.chance(25) {
		g.line("if:x:"+g.numberPath(), g.block)
	} else {
		g.line("if", g.condition, g.lambda)
	}
	if g.chance(25) {
		g.line("else-if", g.condition, g.lambda)
	}
	if g.chance(35) {
		g.line("else", g.block)
	}
}

func (g *generator) loop() {
	pass := g.withItem("@.dp/#", g.block)
	switch g.IntN(8) {
	case 0, 1:
		g.counters++
		counter := fmt.Sprintf(".i%d", g.counters)
		g.line(counter + ":int:0")
		g.line("while", g.under("lt:x:@"+counter, g.leaf(".:int:"+g.pick("2", "3", "40"))),
			g.under(".lambda", g.leaf("math.increment:x:@"+counter), g.block))
	case 2:
		g.line("map:x:"+g.itemsPath(), pass, g.withItem("@.dp/#", func() {
			g.oneOf(g.giveBack, g.leaf("return:x:"+g.numberPath()), g.under("yield", g.under(".", g.leaf("n:x:"+g.numberPath()))))
		}))
		g.knowList("@map")
	case 3:
		g.line("filter:x:"+g.itemsPath(), pass, g.withItem("@.dp/#", g.condition), g.leaf("return:x:-"))
		g.knowList("@filter")
	case 4:
		g.line("include:x:"+g.itemsPath(), pass, g.withItem("@.dp/#", g.giveBack))
	case 5:
		sides, key := [][]string{{".lhs", ".rhs"}, {".rhs", ".lhs"}}[g.IntN(2)], g.pick("/#/*/n", "/#/*/n", "/#/0", "/#")
		g.line("sort:x:"+g.itemsPath(), g.under("set-value:x:@.result", g.under("math.subtract:x:@"+sides[0]+key,
			g.leaf(g.pick(".", "get-value")+":x:@"+sides[1]+key))))
		g.knowList("@sort")
	default:
		g.line("for-each:x:"+g.pick(g.itemsPath(), g.itemsPath(), "@.many/*"), pass)
	}
}

func (g *generator) call() {
	if len(g.functions) == 0 {
		g.reading()
		return
	}
	name, slot := g.pick(g.functions...), "signal"
	if g.chance(15) {
		g.line("get-first-value", g.leaf(".:x:@.none"), g.leaf("."+g.pick(":"+name, ":"+name, ":"+name, ":other", "", ":int:1")))
		name = "x:@get-first-value"
	}
	switch g.IntN(5) {
	case 0:
		g.line("unwrap:x:+/*")
		g.line("signal:"+name, g.leaf("n:x:"+g.numberPath()))
	case 1:
		g.line("add:x:+", g.leaf("get-nodes:x:"+g.listPath()+"/0/*"))
		g.line("signal:" + name)
	case 2:
		slot = "invoke"
		g.line("invoke:x:@.code", g.leaf("n"+g.number()))
	default:
		slot = "execute"
		g.line("execute:"+name, g.leaf("n:x:"+g.numberPath()), g.leaf("rows:x:"+g.itemsPath()),
			g.leaf(g.pick("other", "node_reference:x:"+g.listPath(), "ref:x:@.ref", "ref:x:@.dp")))
	}
	g.oneOf(func() { g.knowNumber("@" + slot) }, func() {}, func() { g.line("add:x:@.out", g.leaf("get-nodes:x:@"+slot)) })
}

func (g *generator) reading() {
	switch g.IntN(10) {
	case 8:
		g.line("strings.split:"+g.pick("1,2,,3", "a", ""), g.leaf(".:,"))
		g.knowList("@strings.split")
	case 9:
		g.line("set-value:x:@.text", g.under("strings.join:x:"+g.itemsPath(), g.leaf(".:;")))
	case 6:
		g.line("reference:x:" + g.listPath())
		g.knowList("@reference/#")
	case 7:
		g.line("unwrap:x:+/*/*", g.leaf("apply-lists:bool:true"))
		g.line("add:x:@.out", g.under(".", g.leaf("some:x:"+g.pick(g.itemsPath(), g.numberPath(), "@.arguments/*/empty/*"))))
	case 0:
		g.line("get-nodes:x:" + g.itemsPath())
		g.knowList("@get-nodes")
	case 1:
		g.line("set-value:x:@.text", g.under("strings.concat", g.leaf(".:x:@.text"), g.operand))
	case 2:
		g.condition()
		g.line("if:x:-", g.block)
	case 3:
		g.line("set-value:x:@.text", g.leaf(g.pick("get-name:x:"+g.listPath()+"/0", "type:x:"+g.numberPath(), "lambda2json:x:"+g.itemsPath())))
	default:
		g.line("get-value:x:" + g.numberPath())
		g.knowNumber("@get-value")
	}
}

func (g *generator) giveBack() {
	switch g.IntN(7) {
	case 0:
		g.line("yield", g.leaf("n:x:"+g.numberPath()), g.leaf("rows:x:"+g.itemsPath()))
	case 1:
		g.line("return-nodes:x:" + g.itemsPath())
	case 2:
		g.line("return:x:" + g.itemsPath())
	case 3:
		g.line("return", g.leaf("n:x:"+g.numberPath()))
	default:
		g.line(g.pick("return", "return-value") + ":x:" + g.numberPath())
	}
}

func (g *generator) other() {
	switch g.IntN(10) {
	case 8:
		g.line("context:"+g.pick("c", "d"), g.leaf("value:x:"+g.pick(g.numberPath(), "@.a", "@.ref")), g.lambda)
	case 9:
		g.line("set-value:x:@.text", g.leaf("get-context:"+g.pick("c", "d")))
	case 0:
		g.line("if", g.condition, g.under(".lambda", g.giveBack))
	case 1, 2, 3:
		g.line("try", g.block, g.under("if", g.condition, g.under(".lambda", g.leaf("throw:x:"+g.numberPath()))), g.block)
		if g.chance(85) {
			g.line(".catch", g.block, g.under("set-value:x:@.text", g.leaf(g.pick(".:x:@.arguments/*/message", ".:caught"))))
		}
		if g.chance(30) {
			g.line(".finally", g.block)
		}
	case 4:
		g.oneOf(func() {}, g.under("set-value:x:+/*/.lambda/*/.a", g.operand), g.under("add:x:+/*/.lambda/*/.list", g.leaf("get-nodes:x:"+g.itemsPath())),
			g.under("if", g.condition, g.under(".lambda", g.under("set-value:x:^if/+/*/.lambda/*/.b", g.operand))))
		g.line("whitelist", g.under("vocabulary", g.vocabulary), g.under(".lambda", g.root))
		g.line("add:x:@.out", g.leaf("get-nodes:x:@whitelist"))
	case 5:
		if g.inBuilder {
			g.line("strings.builder.append:x:" + g.numberPath())
			return
		}
		g.inBuilder = true
		g.line("strings.builder", g.leaf("strings.builder.append:x:"+g.numberPath()), g.block)
		g.inBuilder = false
		g.line("set-value:x:@.text", g.leaf(".:x:@strings.builder"))
	default:
		g.assignment()
	}
}

// referral makes a reference, passes one on, or uses one.
func (g *generator) referral() {
	holder := g.pick("@.ref", "@.ref", "@.list/0", "@.out/0", "@.out/0/*/n", "@.arguments/*/ref", "@.dp", "@get-context", "@execute")
	switch g.IntN(11) {
	case 0, 1:
		g.line("set-value:x:"+g.pick("@.ref", "@.ref", "@.list/0"),
			g.leaf("reference:x:"+g.pick(g.listPath(), g.listPath()+"/0", g.listPath()+"/0", "@.a", holder+"/#/0")))
	case 2:
		g.line("set-value:x:"+g.pick("@.ref", "@.list/0"), g.leaf(".:x:"+holder))
	case 3:
		g.line("unwrap:x:+/*/*/*")
		g.line("add:x:@.out", g.under(".", g.under(".", g.leaf("n:x:"+holder))))
	case 4:
		g.line("if", g.condition, g.under(".lambda", func() {
			g.oneOf(g.leaf("return:x:"+holder), g.under("yield", g.leaf("ref:x:"+holder)), g.under("return", g.leaf("ref:x:"+holder)))
		}))
	case 5:
		g.line("math.increment:x:" + holder + "/#/**/n")
	case 6:
		g.line(g.pick("remove-nodes:x:"+holder+"/#", "remove-nodes:x:"+holder+"/#/0", "get-context:c"))
	case 7:
		g.line("add:x:@.out", g.leaf("get-nodes:x:"+holder+g.pick("", "/#", "/#/*", "/#/.")))
	case 8:
		g.line("set-value:x:@.text", g.under("eq:x:"+holder, g.leaf(".:x:@.ref")))
	default:
		g.knowList(holder + "/#")
	}
}

func (g *generator) wildStatement() {
	target := g.pick(g.wildPath(), "+", "@.a", "+/*", "@.code")
	switch g.IntN(9) {
	case 0:
		g.line("set-x:x:"+target, g.leaf(".:x:"+g.wildPath()))
	case 1:
		g.line("set-value:x:"+target, g.leaf("reference:x:"+g.listPath()))
	case 2:
		g.line("eval:x:" + g.pick("@.code", target))
	case 3:
		g.line("add:x:"+target, g.under(".", g.assignment))
	case 4:
		g.line("set-name:x:"+target, g.leaf(".:"+g.pick(".off", ".a", "get-value", "n")))
	case 5:
		g.line("remove-nodes:x:" + target)
	case 6:
		g.line("unwrap:x:" + target)
	case 7:
		g.line("add:x:@.out", g.leaf("get-nodes:x:"+g.wildPath()))
	default:
		g.line("set-value:x:"+target, g.operand)
	}
}

// slots are all that the generator calls.
var slots = strings.Fields(`get-value get-count get-first-value get-nodes get-name type math.add math.subtract
	math.multiply math.min math.max math.increment math.decrement and or not exists not-exists null not-null eq neq lt lte
	mt mte set-value set-name set-x add unwrap remove-nodes insert-before insert-after switch if else-if else while map
	filter include sort for-each signal execute invoke eval reference strings.concat strings.split strings.join lambda2json yield return return-nodes
	return-value try throw whitelist strings.builder strings.builder.append slots.create context get-context`)

func (g *generator) vocabulary() {
	for _, name := range slots {
		g.line(name)
	}
	for _, name := range []string{"f0", "f1", "f2", "f3"} {
		g.line("signal:" + name)
	}
}

// root writes the body of a program, a function or a whitelist.
func (g *generator) root() {
	numbers, lists, items, inBuilder := g.numbers, g.lists, g.items, g.inBuilder
	g.numbers, g.lists, g.items, g.inBuilder = []string{"@.a", "@.b", "@.arguments/*/n"}, []string{"@.list"}, nil, false
	if g.indent > 1 || g.chance(50) {
		g.numbers = g.numbers[:2]
	} else if g.chance(40) {
		g.knowList(g.pick("@.arguments/*/rows", "@.arguments/*/rows", "@.arguments/*/node_reference/#"))
	}
	g.line(".a" + g.number())
	g.line(".b" + g.number())
	g.line(".key:a")
	g.line(".text:")
	g.line(".out")
	g.line(".ref")
	g.line(".list", g.records)
	if g.chance(30) {
		g.line(".many", func() {
			for range 15 {
				g.records()
			}
		})
	}
	g.line(".code", g.under("math.add:x:@.arguments/*/n", g.leaf(".:int:1")), g.leaf("return:x:-"))
	functions := g.functions
	for g.indent == 0 && g.chance(45) && len(g.functions) < 4 {
		name := fmt.Sprintf("f%d", len(g.functions))
		g.line("slots.create:"+name, g.root)
		g.functions = append(g.functions, name)
	}
	for g.statement(); g.indent == 0 && g.budget > 0; {
		g.statement()
	}
	if g.indent > 0 && g.chance(60) {
		g.giveBack()
	}
	g.line("yield", g.leaf("a:x:@.a"), g.leaf("b:x:@.b"), g.leaf("text:x:@.text"), g.leaf("ref:x:@.ref"), g.leaf("out:x:@.out/*"), g.leaf("list:x:@.list/*"))
	g.numbers, g.lists, g.items, g.inBuilder, g.functions = numbers, lists, items, inBuilder, functions
}

func (g *generator) program() string {
	if g.chance(15) {
		// This leaves the program in the general form, and its loops and functions to be resolved when they are hot.
		g.line("eval")
	}
	g.root()
	return g.out.String()
}
