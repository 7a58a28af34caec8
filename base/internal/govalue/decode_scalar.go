package govalue

import (
	"encoding/json"
	"math"
	"reflect"
	"time"

	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

func mismatch(v value.Value, t reflect.Type) error {
	got := value.Describe(v)
	if v.Match() != nil {
		got = "nodes"
	}
	return fault("expected %s but got %s", t, got)
}

func (d *decoder) naturalScalar(v value.Value) (any, error) {
	switch k := v.Kind(); {
	case k == value.KindNil:
		return nil, nil
	case k == value.KindBool:
		return v.Bool(), nil
	case k == value.KindULong && v.Int64() < 0:
		return v.Bits(), nil
	case value.IsInteger(v):
		return v.Int64(), nil
	case k == value.KindDouble:
		return v.Float64(), nil
	case k == value.KindFloat:
		return widen(float32(v.Float64())), nil
	case k == value.KindDecimal:
		return json.Number(value.Format(v)), nil
	case k == value.KindDate:
		return v.Date(), nil
	case k == value.KindTime:
		return duration(v.Int64())
	case k == value.KindBytes:
		if err := d.meter.Alloc(len(v.Str())); err != nil {
			return nil, err
		}
		return []byte(v.Str()), nil
	case k == value.KindPath:
		return value.Format(v), d.meter.Alloc(v.Path().Size())
	case k < value.KindPath:
		return value.Format(v), nil
	}
	return nil, fault("%s has no form in Go but a base.Value", value.Describe(v))
}

func duration(ticks int64) (time.Duration, error) {
	nanoseconds, fits := value.MulInt64(ticks, int64(tick))
	if !fits {
		return 0, fault("the time %s is outside the range of time.Duration", value.SpanOf(ticks))
	}
	return time.Duration(nanoseconds), nil
}

// scalar stores an unwrapped value in a target of a type that IsScalar. Nothing is rounded but to a float.
func (d *decoder) scalar(v value.Value, target reflect.Value) error {
	t, k := target.Type(), v.Kind()
	if k == value.KindNil && d.language == bytecode.XLang && t.Kind() == reflect.Bool {
		v = value.Bool(false)
	} else if k == value.KindNil || k > value.KindPath {
		return mismatch(v, t)
	}
	if t.Kind() != reflect.String || t == numberType {
		if err := d.meter.Spend(len(v.Str())); err != nil {
			return err
		}
	}
	switch {
	case t == timeType:
		date, err := value.AsDate(v)
		if err != nil {
			return mismatch(v, t)
		}
		target.Set(reflect.ValueOf(date.Date()))
	case t == durationType && (k == value.KindTime || d.language == bytecode.Hyperlambda):
		if k != value.KindTime {
			return mismatch(v, t)
		}
		span, err := duration(v.Int64())
		target.SetInt(int64(span))
		return err
	case t.Kind() == reflect.Slice && (k == value.KindBytes || k == value.KindString):
		if err := d.meter.Alloc(len(v.Str())); err != nil {
			return err
		}
		target.SetBytes([]byte(v.Str()))
	case !d.setBasic(v, target):
		return mismatch(v, t)
	}
	return nil
}

func (d *decoder) setBasic(v value.Value, target reflect.Value) (ok bool) {
	switch kind := target.Kind(); {
	case kind == reflect.Bool:
		v, ok = d.as(v, v.IsBool(), value.KindBool)
		target.SetBool(v.Bool())
	case target.CanInt():
		v, ok = d.as(v, value.IsNumber(v), value.KindLong)
		target.SetInt(v.Int64())
		ok = ok && !target.OverflowInt(v.Int64())
	case target.CanUint():
		v, ok = d.as(v, value.IsNumber(v), value.KindULong)
		target.SetUint(v.Bits())
		ok = ok && !target.OverflowUint(v.Bits())
	case target.CanFloat():
		v, ok = d.as(v, value.IsNumber(v), value.KindDouble)
		target.SetFloat(v.Float64())
		ok = ok && (math.IsInf(v.Float64(), 0) || !target.OverflowFloat(v.Float64()))
	case target.Type() == numberType:
		if ok = value.IsNumber(v); !ok {
			v, ok = d.as(v, false, value.KindDecimal)
		}
		target.SetString(value.Format(v))
	case kind == reflect.String:
		ok = v.IsString() || v.IsSymbol() || v.Kind() == value.KindChar || d.language == bytecode.Hyperlambda
		target.SetString(value.Format(v))
	}
	return ok
}

// as converts a value that is of the right family, or Hyperlambda text, since there a value without a type is text.
func (d *decoder) as(v value.Value, related bool, to value.Kind) (value.Value, bool) {
	if !related && (!v.IsString() || d.language != bytecode.Hyperlambda) {
		return value.Nil, false
	}
	converted, err := jsondata.Convert(v, to)
	return converted, err == nil
}
