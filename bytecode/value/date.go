package value

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Dates and times are counted in ticks of 100 ns, a date's from the start of year 1.
const (
	TicksPerMillisecond int64 = 10_000
	TicksPerSecond            = 1000 * TicksPerMillisecond
	TicksPerMinute            = 60 * TicksPerSecond
	TicksPerHour              = 60 * TicksPerMinute
	TicksPerDay               = 24 * TicksPerHour
	// MaxDateTicks is the last tick of year 9999.
	MaxDateTicks = 3_652_059*TicksPerDay - 1

	nanosecondsPerTick = 100
	secondsTo1970      = 62_135_596_800
	zoneShift          = 62
)

// Zone is the marker that a date carries. The local zone is UTC, so it changes only how the date prints.
type Zone uint8

// The zones.
const (
	ZoneNone Zone = iota
	ZoneUTC
	ZoneLocal
)

// Suffix returns what is printed after a date of the zone.
func (z Zone) Suffix() string {
	switch z {
	case ZoneUTC:
		return "Z"
	case ZoneLocal:
		return "+00:00"
	}
	return ""
}

// ErrDateRange is the failure of making a date that cannot be represented.
var ErrDateRange = errors.New("the date is outside the years 1 to 9999")

// Date makes a date of the instant t, as a clock in UTC shows it.
func Date(t time.Time, z Zone) (Value, error) {
	seconds := t.Unix() + secondsTo1970
	if seconds < 0 || seconds > MaxDateTicks/TicksPerSecond {
		return Nil, ErrDateRange
	}
	return DateOfTicks(seconds*TicksPerSecond+int64(t.Nanosecond()/nanosecondsPerTick), z)
}

// DateOfTicks makes the date that many ticks after the start of year 1.
func DateOfTicks(ticks int64, z Zone) (Value, error) {
	if ticks < 0 || ticks > MaxDateTicks {
		return Nil, ErrDateRange
	}
	return Scalar(KindDate, uint64(ticks)|uint64(z)<<zoneShift), nil
}

// Date returns a date's clock reading, in UTC.
func (v Value) Date() time.Time {
	ticks := v.dateTicks()
	return time.Unix(ticks/TicksPerSecond-secondsTo1970, ticks%TicksPerSecond*nanosecondsPerTick).UTC()
}

// Zone returns a date's marker.
func (v Value) Zone() Zone { return Zone(v.n >> zoneShift) }

func (v Value) dateTicks() int64 { return int64(v.n & (1<<zoneShift - 1)) }

// Time makes a span of time. Int64 returns its ticks.
func Time(ticks int64) Value { return Scalar(KindTime, uint64(ticks)) }

// Span is a time in the parts that are printed.
type Span struct {
	Negative                             bool
	Days, Hours, Minutes, Seconds, Ticks int
}

// SpanOf splits a time.
func SpanOf(ticks int64) Span {
	size := signed(ticks).magnitude
	seconds := int(size / uint64(TicksPerSecond) % 86400)
	return Span{
		ticks < 0, int(size / uint64(TicksPerDay)), seconds / 3600, seconds / 60 % 60, seconds % 60,
		int(size % uint64(TicksPerSecond)),
	}
}

// String returns the span as [-][d.]hh:mm:ss[.fffffff].
func (s Span) String() string {
	buf := make([]byte, 0, 32)
	if s.Negative {
		buf = append(buf, '-')
	}
	if s.Days != 0 {
		buf = fmt.Appendf(buf, "%d.", s.Days)
	}
	buf = fmt.Appendf(buf, "%02d:%02d:%02d", s.Hours, s.Minutes, s.Seconds)
	if s.Ticks != 0 {
		buf = fmt.Appendf(buf, ".%07d", s.Ticks)
	}
	return string(buf)
}

// clockText reads the fields of a date or a time from left to right, and remembers whether any was wrong.
type clockText struct {
	rest string
	bad  bool
}

func (c *clockText) skip(mark byte) bool {
	found := c.rest != "" && c.rest[0] == mark
	if found {
		c.rest = c.rest[1:]
	}
	return found
}

func (c *clockText) expect(mark byte) { c.bad = !c.skip(mark) || c.bad }

// field reads a number of exactly that many digits.
func (c *clockText) field(digits int, most int64) (n int64) {
	for range digits {
		if c.rest == "" || !isDigit(c.rest[0]) {
			c.bad = true
			return 0
		}
		n, c.rest = n*10+int64(c.rest[0]-'0'), c.rest[1:]
	}
	c.bad = c.bad || n > most
	return n
}

// timeOfDay reads HH:mm[:ss[.f…]] as ticks.
func (c *clockText) timeOfDay() int64 {
	ticks := c.field(2, 23) * TicksPerHour
	c.expect(':')
	ticks += c.field(2, 59) * TicksPerMinute
	if !c.skip(':') {
		return ticks
	}
	ticks += c.field(2, 59) * TicksPerSecond
	if c.skip('.') {
		var digits string
		digits, c.rest = cutDigits(c.rest)
		c.bad = c.bad || digits == ""
		for unit := TicksPerSecond / 10; unit > 0 && digits != ""; unit, digits = unit/10, digits[1:] {
			ticks += int64(digits[0]-'0') * unit
		}
	}
	return ticks
}

// zone reads nothing, Z, or an offset of the form ±HH[[:]mm], which it returns in ticks.
func (c *clockText) zone() (z Zone, offset int64) {
	if c.skip('Z') {
		return ZoneUTC, 0
	}
	behind := c.skip('-')
	if !behind && !c.skip('+') {
		return ZoneNone, 0
	}
	offset = c.field(2, 14) * TicksPerHour
	if c.skip(':') || c.rest != "" {
		offset += c.field(2, 59) * TicksPerMinute
	}
	if behind {
		offset = -offset
	}
	return ZoneLocal, offset
}

func parseDate(text string) (Value, error) {
	c := clockText{rest: strings.TrimSpace(text)}
	year := c.field(4, 9999)
	c.expect('-')
	month := c.field(2, 12)
	c.expect('-')
	day := c.field(2, 31)
	var ticks int64
	if c.skip('T') || c.skip(' ') {
		ticks = c.timeOfDay()
	}
	zone, offset := c.zone()
	midnight := time.Date(int(year), time.Month(month), int(day), 0, 0, 0, 0, time.UTC)
	if c.bad || c.rest != "" || year == 0 || month == 0 || midnight.Day() != int(day) {
		return Nil, badLiteral(KindDate, text, "a real day as yyyy-MM-dd, then optionally THH:mm:ss and a zone")
	}
	return DateOfTicks((midnight.Unix()+secondsTo1970)*TicksPerSecond+ticks-offset, zone)
}

// parseSpan reads what Span.String writes.
func parseSpan(text string) (Value, error) {
	const mostDays = 10_675_199
	var c clockText
	var size integer
	c.rest, size.negative = cutSign(strings.TrimSpace(text))
	if days, rest := cutDigits(c.rest); strings.HasPrefix(rest, ".") && days != "" && len(days) <= 8 {
		size.magnitude = uint64(c.field(len(days), mostDays) * TicksPerDay)
		c.expect('.')
	}
	size.magnitude += uint64(c.timeOfDay())
	if v, ok := size.as(KindTime); ok && !c.bad && c.rest == "" {
		return v, nil
	}
	return Nil, badLiteral(KindTime, text, "a count of ticks, or [d.]hh:mm:ss")
}
