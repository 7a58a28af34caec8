package value

import (
	"math"
	"unsafe"
)

// What the meter is charged, in bytes, for one of each.
const (
	ValueSize = int(unsafe.Sizeof(Value{}))
	PairSize  = int(unsafe.Sizeof(Pair{}))
	NodeSize  = int(unsafe.Sizeof(Node{}))
)

// bytesPerFuel is how much can be copied or scanned in about the time of one instruction.
const bytesPerFuel = 8

// Meter is what work is charged to, before it is done. One unit of fuel is about one VM instruction, or a nanosecond
// or two. An error from a Meter must end the work and be passed on.
type Meter struct {
	// Fuel and Room are what may be spent and allocated before Budget is asked for more.
	Fuel, Room int64
	Budget     Budget
	// nesting counts the paths being evaluated inside one another.
	nesting int
	spare   *Cursor
}

// Forget drops what earlier work has left for reuse, so that later work is charged the same whatever came before.
func (m *Meter) Forget() {
	if m.spare != nil {
		m.spare = nil
	}
}

// Budget stands behind a Meter. Each method makes the overdrawn field non-negative, or says why it will not.
type Budget interface {
	Refuel() error
	MakeRoom() error
}

// Unmetered returns a meter without limits, for work whose size is bounded in another way.
func Unmetered() *Meter { return &Meter{Fuel: math.MaxInt64, Room: math.MaxInt64, Budget: endless{}} }

type endless struct{}

func (endless) Refuel() error   { return nil }
func (endless) MakeRoom() error { return nil }

// mostAtOnce is beyond every limit, and small enough that sums of charges cannot overflow.
const mostAtOnce = 1 << 50

// Spend charges fuel.
func (m *Meter) Spend(fuel int) error {
	if m.Fuel -= int64(min(uint64(fuel), mostAtOnce)); m.Fuel < 0 {
		return m.Budget.Refuel()
	}
	return nil
}

// Scan charges the fuel for reading or comparing that many bytes at the speed of a memory copy.
func (m *Meter) Scan(bytes int) error { return m.Spend(bytes / bytesPerFuel) }

// Alloc charges memory, and the fuel for filling it.
func (m *Meter) Alloc(bytes int) error {
	if m.Room -= int64(min(uint64(bytes), mostAtOnce)); m.Room < 0 {
		if err := m.Budget.MakeRoom(); err != nil {
			return err
		}
	}
	return m.Scan(bytes)
}

// TryAlloc is Alloc when that needs nothing of the Budget. Otherwise it charges nothing and reports false.
func (m *Meter) TryAlloc(bytes int) bool {
	fuel := int64(bytes / bytesPerFuel)
	if m.Room < int64(bytes) || m.Fuel < fuel {
		return false
	}
	m.Room, m.Fuel = m.Room-int64(bytes), m.Fuel-fuel
	return true
}

// AllocEach is Alloc for count things of one size. It is safe from overflow, and a negative count is none.
func (m *Meter) AllocEach(count int64, size int) error {
	if size > 0 && count > mostAtOnce/int64(size) {
		return m.Alloc(mostAtOnce)
	}
	return m.Alloc(int(max(count, 0)) * size)
}
