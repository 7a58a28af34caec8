package value_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// tree builds a root from words: a name, name=type:text, or a bracket round the children of the node before.
func tree(t *testing.T, words string) *value.Node {
	t.Helper()
	root := value.NewNode("root", value.Nil)
	parent := root
	for word := range strings.FieldsSeq(words) {
		switch name, typed, hasValue := strings.Cut(word, "="); {
		case word == "(":
			parent = parent.Last()
		case word == ")":
			parent = parent.Parent()
		case hasValue:
			parent.Add(name, lit(t, typed))
		default:
			parent.Add(name, value.Nil)
		}
	}
	return root
}

func names(nodes func(func(*value.Node) bool)) string {
	var list []string
	for n := range nodes {
		list = append(list, n.Name())
	}
	return strings.Join(list, " ")
}

var errSpent = errors.New("spent")

type spent struct{}

func (spent) Refuel() error   { return errSpent }
func (spent) MakeRoom() error { return errSpent }

func limited(amount int64) *value.Meter {
	return &value.Meter{Fuel: amount, Room: amount, Budget: spent{}}
}

func TestChildrenAgreeWithASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	parent, model := value.NewNode("", value.Nil), []*value.Node{}
	for range 2000 {
		stamp, child := parent.Stamp(), value.NewNode("", value.Nil)
		if i := random.IntN(len(model) + 2); i < len(model) {
			child = model[i]
			model = slices.Delete(model, i, i+1)
		}
		if child.Parent() != nil && random.IntN(3) == 0 {
			child.Detach()
			require.True(t, child.Parent() == nil && child.Next() == nil && child.Prev() == nil)
		} else if at := random.IntN(len(model) + 1); at == len(model) {
			parent.Append(child)
			model = append(model, child)
		} else {
			parent.InsertBefore(child, model[at])
			model = slices.Insert(model, at, child)
		}
		var backwards []*value.Node
		for n := parent.Last(); n != nil; n = n.Prev() {
			backwards = slices.Insert(backwards, 0, n)
		}
		require.True(t, slices.Equal(model, slices.Collect(parent.Children())) && slices.Equal(model, backwards))
		require.Equal(t, len(model), parent.Len())
		require.NotEqual(t, stamp, parent.Stamp())
	}
}

func TestBecome(t *testing.T) {
	n, holder := tree(t, "old"), tree(t, "a ( b ) c")
	holder.SetValue(value.Int(1))
	holder.SetShape(value.ShapeArray)
	n.Become(holder)
	assert.Equal(t, "root a b c", names(n.Subtree()))
	assert.Equal(t, "int:1", show(n.Value()))
	assert.Equal(t, value.ShapeArray, n.Shape())
	assert.Zero(t, holder.Len())
}

func TestFrozenNodesRefuseChanges(t *testing.T) {
	root, target := tree(t, "a"), tree(t, "b")
	root.First().SetValue(value.Reference(target))
	target.SetValue(value.Reference(root))
	root.Freeze()
	for _, change := range []func(){
		func() { root.SetName("") }, func() { target.First().SetValue(value.Nil) }, func() { root.Add("", value.Nil) },
		root.Clear, func() { tree(t, "").Append(root.First()) },
	} {
		assert.PanicsWithValue(t, value.ErrFrozen, change)
	}
}

func TestCopy(t *testing.T) {
	root, target := tree(t, "a ( b=int:1 ( c ) d ) e"), tree(t, "x")
	origin := &value.Origin{Position: value.Position{Line: 3}}
	root.First().SetOrigin(origin)
	root.First().SetShape(value.ShapeObject)
	root.First().SetValue(value.Reference(target))

	duplicate, err := root.Freeze().First().Copy(value.Unmetered())
	require.NoError(t, err)
	assert.Equal(t, "a b c d", names(duplicate.Subtree()))
	assert.Equal(t, "int:1", show(duplicate.First().Value()))
	assert.Nil(t, duplicate.Parent())
	assert.False(t, duplicate.Frozen())
	assert.Same(t, origin, duplicate.Origin())
	assert.Equal(t, value.ShapeObject, duplicate.Shape())
	assert.NotSame(t, target, duplicate.Value().Node())
	assert.Equal(t, "root x", names(duplicate.Value().Node().Subtree()))

	_, err = root.Copy(limited(100))
	assert.ErrorIs(t, err, errSpent)
}

func TestCopyOfACycleFails(t *testing.T) {
	root := tree(t, "a")
	root.First().SetValue(value.Reference(root))
	_, err := root.Copy(value.Unmetered())
	assert.ErrorContains(t, err, "contains itself")
}

func TestAppendCopiesOfItsOwnChildren(t *testing.T) {
	root := tree(t, "a ( b ) c")
	require.NoError(t, root.AppendCopies(value.Unmetered(), value.ChildrenOf(root)))
	assert.Equal(t, "root a b c a b c", names(root.Subtree()))
}

func sizeOf(values ...value.Value) int {
	var s value.Sizer
	s.Add(values...)
	return int(s.Total())
}

func TestDeepTrees(t *testing.T) {
	const depth = 200_000
	root := value.NewNode("", value.Nil)
	for n, i := root, 1; i < depth; i++ {
		n = n.Add("", value.Nil)
	}
	duplicate, err := root.Copy(value.Unmetered())
	require.NoError(t, err)
	assert.Equal(t, depth*value.NodeSize, sizeOf(value.Reference(duplicate)))
	all, err := value.Select(value.Unmetered(), duplicate, lit(t, "x:**").Path().Steps, nil)
	require.NoError(t, err)
	assert.Equal(t, depth, all.Count())
}

func TestSizer(t *testing.T) {
	long := value.String(strings.Repeat("a", 1000))
	assert.Zero(t, sizeOf(value.Nil, value.Long(1), value.NarrowDecimal(1, 2)))
	assert.Equal(t, 1000, sizeOf(long, long))

	shared := long
	for range 60 {
		shared = value.Cons(shared, shared)
	}
	assert.Equal(t, 1000+60*value.PairSize, sizeOf(shared))

	list := value.List(make([]value.Value, 10), value.Nil)
	assert.Equal(t, 10*value.PairSize, sizeOf(list.Pair().Rest), "one pair keeps its slab alive")

	vector := &value.Vector{Items: make([]value.Value, 1, 100)}
	vector.Items[0] = value.OfVector(vector)
	assert.GreaterOrEqual(t, sizeOf(vector.Items[0]), 100*value.ValueSize)

	root := tree(t, "a b ( c ) d")
	assert.Equal(t, 5*value.NodeSize+len("rootabcd"), sizeOf(value.Reference(root.Last())), "a node leads to its tree")
	assert.Zero(t, sizeOf(value.Reference(root.Freeze())))
}

func TestMeterCannotBeOverflowed(t *testing.T) {
	require.ErrorIs(t, limited(100).AllocEach(1<<62, 16), errSpent)
	require.ErrorIs(t, limited(100).Spend(-1), errSpent)
	assert.NoError(t, limited(100).AllocEach(-1, 16))
}
