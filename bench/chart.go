package main

import (
	"bytes"
	"fmt"
	"html"
	"math"

	"github.com/xlc-vm/xlc/bench/engine"
)

// The chart's layout, in pixels.
const (
	chartWidth          = 860
	plotLeft, plotRight = 146, 830
	plotTop, rowHeight  = 84, 26
)

// A mark is how an engine is drawn. The Go peers share one.
type mark struct {
	label, colour string
	radius, shift int // the shift keeps marks at the same speed apart
}

var (
	peerMark = mark{"Go peers", "#a9afb7", 4, 0}
	marks    = map[string]mark{
		engine.Hyperlambda: {"xlc, Hyperlambda", "#0072b2", 6, -3},
		engine.XLang:       {"xlc, x-lang", "#d55e00", 6, 3},
		engine.CLua:        {"C Lua 5.4", "#009e73", 4, 0},
		engine.Go:          {"Plain Go", "#24292f", 4, 0},
	}
)

type chart struct {
	bytes.Buffer
	low, high float64 // the ends of the axis
}

// drawChart returns an SVG with a line of marks for each workload and for the means, on a logarithmic axis of speed.
func drawChart(outcomes []outcome) []byte {
	names := columns(outcomes)
	c := chart{low: 0.5, high: 10}
	for _, o := range outcomes {
		for _, name := range names {
			if speed, ok := o.speed(name); ok {
				c.low, c.high = min(c.low, speed/1.2), max(c.high, speed*1.2)
			}
		}
	}
	bottom := plotTop + (len(outcomes)+1)*rowHeight
	fmt.Fprintf(&c, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="sans-serif" font-size="13">`+"\n"+`<rect width="%[1]d" height="%[2]d" fill="#fff"/>`+"\n",
		chartWidth, bottom+54)
	c.text(16, 28, `font-size="16" font-weight="bold"`, "Times as fast as the fastest Go peer (further right is faster)")
	c.legend()
	c.axis(bottom)
	for i, o := range outcomes {
		c.row(i, o.name, "", names, o.speed)
	}
	c.row(len(outcomes), "geometric mean", `font-weight="bold"`, names, func(name string) (float64, bool) {
		mean, rows := meanSpeed(outcomes, name)
		return mean, rows > 0
	})
	c.text(16, bottom+42, `font-size="11" fill="#57606a"`, hardware())
	c.WriteString("</svg>\n")
	return c.Bytes()
}

func (c *chart) legend() {
	x := 22
	for _, m := range []mark{
		marks[engine.Hyperlambda], marks[engine.XLang], peerMark, marks[engine.CLua], marks[engine.Go],
	} {
		c.dot(x, 54, m, m.label)
		c.text(x+12, 58, "", m.label)
		x += 44 + 7*len(m.label)
	}
}

func (c *chart) axis(bottom int) {
	for power := math.Floor(math.Log10(c.low)); power <= math.Log10(c.high); power++ {
		for _, step := range []float64{1, 2, 5} {
			speed, colour := step*math.Pow(10, power), "#e1e4e8"
			if speed < c.low || speed > c.high {
				continue
			}
			if speed == 1 {
				colour = "#57606a"
			}
			c.line(c.x(speed), plotTop-4, c.x(speed), bottom, colour)
			c.text(c.x(speed), bottom+17, `text-anchor="middle"`, fmt.Sprintf("%.4g×", speed))
		}
	}
}

func (c *chart) row(index int, label, style string, names []string, speedOf func(string) (float64, bool)) {
	y := plotTop + index*rowHeight + rowHeight/2
	c.line(plotLeft, y, plotRight, y, "#f0f2f4")
	c.text(plotLeft-8, y+4, `text-anchor="end" `+style, label)
	for _, name := range names {
		m, ok := marks[name]
		if !ok {
			m = peerMark
		}
		if speed, ok := speedOf(name); ok {
			c.dot(c.x(speed), y+m.shift, m, fmt.Sprintf("%s: %.2f×", name, speed))
		}
	}
}

func (c *chart) x(speed float64) int {
	return plotLeft + int(math.Round((plotRight-plotLeft)*math.Log(speed/c.low)/math.Log(c.high/c.low)))
}

func (c *chart) text(x, y int, style, text string) {
	fmt.Fprintf(c, `<text x="%d" y="%d" %s>%s</text>`+"\n", x, y, style, html.EscapeString(text))
}

func (c *chart) line(x1, y1, x2, y2 int, colour string) {
	fmt.Fprintf(c, `<line x1="%d" y1="%d" x2="%d" y2="%d" stroke="%s"/>`+"\n", x1, y1, x2, y2, colour)
}

func (c *chart) dot(x, y int, m mark, title string) {
	fmt.Fprintf(c, `<circle cx="%d" cy="%d" r="%d" fill="%s"><title>%s</title></circle>`+"\n",
		x, y, m.radius, m.colour, html.EscapeString(title))
}
