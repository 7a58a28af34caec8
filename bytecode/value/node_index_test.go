package value_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode/value"
)

func TestASearchOfAWideNodeSeesEveryChange(t *testing.T) {
	random, meter, parent := rand.New(rand.NewPCG(1, 2)), value.Unmetered(), value.NewNode("", value.Nil)
	name := func() string { return "n" + strconv.Itoa(random.IntN(60)) }
	for range 20_000 {
		children := slices.Collect(parent.Children())
		switch action := random.IntN(8); {
		case len(children) < 20 || action == 0:
			parent.Add(name(), value.Nil)
		case action == 1:
			parent.InsertBefore(value.NewNode(name(), value.Nil), children[random.IntN(len(children))])
		case action == 2:
			children[random.IntN(len(children))].SetName(name())
		case action == 3 && random.IntN(20) == 0:
			other := value.NewNode("", value.Nil)
			other.Adopt(parent)
			parent.Adopt(other)
		case action < 7:
			children[random.IntN(len(children))].Detach()
		}
		sought := name()
		path, err := value.ParsePath("*/" + sought)
		require.NoError(t, err)
		got, err := value.Select(meter, parent, path.Steps, nil)
		require.NoError(t, err)
		want := slices.DeleteFunc(slices.Collect(parent.Children()), func(n *value.Node) bool { return n.Name() != sought })
		require.True(t, slices.Equal(want, slices.Collect(got.Nodes())), sought)
	}
}

func TestSearchingAWideNodeTakesConstantFuel(t *testing.T) {
	meter, parent := value.Unmetered(), value.NewNode("", value.Nil)
	path, err := value.ParsePath("*/{key}")
	require.NoError(t, err)
	const count = 20_000
	before := meter.Fuel
	for i := range count {
		key := value.String(strconv.Itoa(i))
		found, err := value.Select(meter, parent, path.Steps, []value.Value{key})
		require.NoError(t, err)
		require.Zero(t, found.Count())
		parent.Add(key.Str(), value.Nil)
	}
	require.Less(t, before-meter.Fuel, int64(20*count))
}

func TestAWalkBelowOneOfManyChildrenTakesConstantFuel(t *testing.T) {
	meter, parent := value.Unmetered(), value.NewNode("", value.Nil)
	const count = 5000
	for i := range count {
		parent.Add(strconv.Itoa(i), value.Nil).Add("", value.Long(int64(i)))
	}
	path, err := value.ParsePath("*/{key}/*")
	require.NoError(t, err)
	before := meter.Fuel
	for i := range int64(count) {
		cursor, err := value.NewCursor(meter, parent, path.Steps, []value.Value{value.Long(i)})
		require.NoError(t, err)
		only, err := cursor.Next(meter)
		require.NoError(t, err)
		require.Equal(t, value.Long(i), only.Value())
		another, err := cursor.Next(meter)
		require.NoError(t, err)
		require.Nil(t, another)
		cursor.Recycle(meter)
	}
	require.Less(t, before-meter.Fuel, int64(150*count))
}

func TestAWalkByNameSeesAChildThatIsRenamedMeanwhile(t *testing.T) {
	path, err := value.ParsePath("*/a")
	require.NoError(t, err)
	for _, width := range []int{3, 50} {
		meter, parent := value.Unmetered(), value.NewNode("", value.Nil)
		for i := range width {
			parent.Add("n"+strconv.Itoa(i), value.Nil)
		}
		parent.First().Next().SetName("a")
		for range 10 { // enough searches for an index
			_, err = value.Select(meter, parent, path.Steps, nil)
			require.NoError(t, err)
		}
		cursor, err := value.NewCursor(meter, parent, path.Steps, nil)
		require.NoError(t, err)
		for _, want := range []*value.Node{parent.First().Next(), parent.Last(), nil} {
			got, err := cursor.Next(meter)
			require.NoError(t, err)
			require.Same(t, want, got)
			parent.First().SetName("a")
			parent.Last().SetName("a")
		}
	}
}

func TestNamesAreEqualOnlyIfTheirBytesAre(t *testing.T) {
	for length := range 80 {
		text := strings.Repeat("n", length)
		name := value.NameOf(text)
		require.Equal(t, text, name.String())
		require.True(t, name.Is(value.NameOf(strings.Clone(text))))
		require.False(t, name.Is(value.NameOf(text+"\x00")))
		for at := range length {
			require.False(t, name.Is(value.NameOf(text[:at]+"m"+text[at+1:])), "%d of %d", at, length)
		}
	}
}
