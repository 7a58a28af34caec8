// Package dates holds Hyperlambda's slots for dates, times and guids, and those that format a value.
package dates

import (
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	"github.com/xlc-vm/xlc/base/internal/format"
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// spanParts names the children of time, in the order of ticksPerPart.
const spanParts = "days hours minutes seconds milliseconds"

var ticksPerPart = [...]int64{
	value.TicksPerDay, value.TicksPerHour, value.TicksPerMinute, value.TicksPerSecond, value.TicksPerMillisecond,
}

// Slots returns the slots.
func Slots() []vm.Slot {
	spans := giving("time", "pure", 10, span, "A span of so many days, hours, minutes, seconds and milliseconds.")
	spans.Children, spans.Names = bytecode.Named, spanParts
	return []vm.Slot{
		spans,
		giving("date.now", "clock", 30, now, "The current date and time, in UTC."),
		giving("date.unix", "clock", 30, unix, "The milliseconds since 1970."),
		giving("date.min", "pure", 0, fixedDate(0), "The first date, in year 1."),
		giving("date.max", "pure", 0, fixedDate(value.MaxDateTicks), "The last date, in year 9999."),
		giving("guid.new", "random", 60, newGUID, "A random guid, of version 4."),
		taking("date.from-unix", "", 4, fromUnix, "The UTC date that many seconds after 1970."),
		taking("date.format", "format", 20, formatDate, "Writes a date by a pattern such as yyyy-MM-dd."),
		taking("time.format", "format", 20, formatTime, `Writes a time by a pattern such as hh\:mm.`),
		taking("format", "pattern culture", 20, composite, "Puts a value into a pattern such as {0,8:N2}."),
		taking("int2words", "", 100, words, "Spells a whole number in English."),
	}
}

// giving describes a slot that ignores its own value.
func giving(name, group string, cost int, f vm.Func, help string) vm.Slot {
	return vm.Slot{
		Signature: bytecode.Signature{Name: name, Group: group, Subject: bytecode.NoSubject},
		Cost:      cost, Func: f, Help: help,
	}
}

// taking describes a slot that takes its subject, and clears its children if it has names for any.
func taking(name, children string, cost int, f vm.Func, help string) vm.Slot {
	slot := giving(name, "pure", cost, f, help)
	if slot.Subject = bytecode.Resolved; children != "" {
		slot.Children, slot.Names, slot.Clears = bytecode.Named, children, true
	}
	return slot
}

func now(t *vm.Thread, _ []value.Value) (value.Value, error) {
	return value.Date(t.Host().Now(), value.ZoneUTC)
}

func unix(t *vm.Thread, _ []value.Value) (value.Value, error) {
	return value.Long(t.Host().Now().UnixMilli()), nil
}

func fixedDate(ticks int64) vm.Func {
	return func(*vm.Thread, []value.Value) (value.Value, error) { return value.DateOfTicks(ticks, value.ZoneNone) }
}

func long(t *vm.Thread, v value.Value) (int64, error) {
	if err := t.Read(v); err != nil {
		return 0, err
	}
	return value.AsLong(v)
}

func fromUnix(t *vm.Thread, args []value.Value) (value.Value, error) {
	seconds, err := long(t, args[0])
	if err != nil {
		return value.Nil, err
	}
	return value.Date(time.Unix(seconds, 0), value.ZoneUTC)
}

func span(t *vm.Thread, args []value.Value) (value.Value, error) {
	var total int64
	for i, unit := range ticksPerPart {
		if args[i].IsAbsent() {
			continue
		}
		count, err := long(t, args[i])
		if err != nil {
			return value.Nil, fmt.Errorf("%s: %w", strings.Fields(spanParts)[i], err)
		}
		ticks, partFits := value.MulInt64(count, unit)
		sum, sumFits := value.AddInt64(total, ticks)
		if total = sum; !partFits || !sumFits {
			return value.Nil, fmt.Errorf("%w: a time is at most 10675199 days", value.ErrOverflow)
		}
	}
	return value.Time(total), nil
}

func newGUID(t *vm.Thread, _ []value.Value) (value.Value, error) {
	const version, variant = 0x40, 0x80
	var id [16]byte
	if err := t.Alloc(len(id)); err != nil {
		return value.Nil, err
	}
	binary.BigEndian.PutUint64(id[:], t.Host().Random.Uint64())
	binary.BigEndian.PutUint64(id[8:], t.Host().Random.Uint64())
	id[6], id[8] = id[6]&0x0F|version, id[8]&0x3F|variant
	return value.GUID(id), nil
}

func formatDate(t *vm.Thread, args []value.Value) (value.Value, error) {
	if err := t.Read(args[0]); err != nil {
		return value.Nil, err
	}
	date, err := value.AsDate(args[0])
	if err != nil {
		return value.Nil, err
	}
	return formatted(t, date, args[1])
}

func formatTime(t *vm.Thread, args []value.Value) (value.Value, error) {
	if _, err := value.AsTime(args[0]); err != nil {
		return value.Nil, err
	}
	return formatted(t, args[0], args[1])
}

func formatted(t *vm.Thread, v, pattern value.Value) (value.Value, error) {
	spec, err := text.Required(&t.Meter, pattern, "the child named format")
	if err != nil {
		return value.Nil, err
	}
	return text.Result(format.Value(&t.Meter, v, spec))
}

func composite(t *vm.Thread, args []value.Value) (value.Value, error) {
	pattern, err := text.Required(&t.Meter, args[1], "the child named pattern")
	if err != nil {
		return value.Nil, err
	}
	if culture := args[2].OrNil(); !culture.IsNil() && !value.Equal(culture, value.String("")) {
		return value.Nil, fmt.Errorf("only the invariant culture is available, not %s", value.Describe(culture))
	}
	return text.Result(format.Composite(&t.Meter, pattern, args[0]))
}

func words(t *vm.Thread, args []value.Value) (value.Value, error) {
	n, err := long(t, args[0])
	if err != nil {
		return value.Nil, err
	}
	spelled := format.Words(n)
	return value.String(spelled), t.Alloc(len(spelled))
}
