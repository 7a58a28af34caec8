package effects_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
)

// withFolder grants reading and writing in a new folder, whose parent is the test's own too.
func withFolder(t *testing.T, options ...base.Option) (host, string) {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "granted")
	require.NoError(t, os.Mkdir(folder, 0o777))
	return newHost(t, append(options, base.AllowRead(folder), base.AllowWrite(folder))...), folder
}

func write(t *testing.T, folder string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		name = filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o777))
		require.NoError(t, os.WriteFile(name, []byte(content), 0o666))
	}
}

func filesIn(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(folder, name))
		files[name] = string(content)
		return err
	}))
	return files
}

func TestFiles(t *testing.T) {
	h, folder := withFolder(t)
	write(t, folder, map[string]string{"bom.txt": "\uFEFFa\r\n", "latin.txt": "\xe9", "old/deep/x": ""})
	h.gives(`"a\r\n"`, "load-file:bom.txt\nreturn:x:-")
	h.fails("not UTF-8", "io.file.load:/latin.txt")
	h.gives(`[true,false,false,true,false]`, `(list (io.file.exists "bom.txt") (io.file.exists "old")
		(io.folder.exists "bom.txt") (io.folder.exists "/old/") (io.file.exists "bom.txt/x"))`)
	h.does(`io.folder.create:/a/b/
io.file.load.binary:/latin.txt
io.file.save.binary:a\b\raw
   .:x:@io.file.load.binary
io.file.copy:/bom.txt
   .:/a/
io.file.move:/bom.txt
   .:/latin.txt
io.file.delete:/missing
io.folder.delete:/old`)
	assert.Equal(t, map[string]string{"a/b/raw": "\xe9", "a/bom.txt": "\uFEFFa\r\n", "latin.txt": "\uFEFFa\r\n"}, filesIn(t, folder))
	assert.NoDirExists(t, filepath.Join(folder, "old"))
	h.fails(`"/none/x"`, "io.file.delete:/none/x")
	h.fails("not an ordinary file", "io.file.delete:/a")
	h.fails("not a folder", "io.folder.delete:/latin.txt")
	h.fails("cannot be deleted", "io.folder.delete:/a/..")
}

func TestLists(t *testing.T) {
	h, folder := withFolder(t)
	write(t, folder, map[string]string{"b": "", "a": "", ".h": "", ".git/x": "", "data/d": "", "sub/in/c": ""})
	require.NoError(t, os.Symlink("..", filepath.Join(folder, "sub", "loop")))
	h.gives(`["/a","/b"]`, "io.file.list:/\nreturn-nodes:x:-/*")
	h.gives(`["/data/","/sub/","/sub/in/","/sub/loop/"]`, "io.folder.list-recursively:/\nreturn-nodes:x:-/*")
	h.gives(`["/.git/x","/.h","/a","/b","/sub/in/c"]`,
		"io.file.list-recursively:/\n   display-hidden:true\n   display-system:false\nreturn-nodes:x:-/*")
	h.fails(`"/none"`, "io.file.list:/none")
}

func TestNothingLeavesTheFolder(t *testing.T) {
	h, folder := withFolder(t)
	parent := filepath.Dir(folder)
	write(t, parent, map[string]string{"outside/secret": "kept", "granted/own": "own"})
	require.NoError(t, os.Symlink("../outside", filepath.Join(folder, "up")))
	require.NoError(t, os.Symlink(filepath.Join(parent, "outside", "secret"), filepath.Join(folder, "link")))
	before := filesIn(t, parent)
	for _, path := range []string{
		"../outside/secret", `..\outside\secret`, "/a/../../outside/secret", "up/secret", "link",
		filepath.Join(parent, "outside", "secret"),
	} {
		for _, source := range []string{
			"io.file.load:%", "io.file.execute:%", "io.file.list:%", "io.file.save:%\n   .:x", "io.folder.delete:%",
			"io.file.copy:%\n   .:/stolen", "io.file.move:%\n   .:/stolen", "io.file.copy:/own\n   .:%", "io.file.move:/own\n   .:%",
		} {
			_, err := h.run(strings.Replace(source, "%", path, 1))
			require.ErrorAs(t, err, new(*base.ScriptError), "%s with %s", source, path)
			if !filepath.IsAbs(path) {
				assert.NotContains(t, err.Error(), parent)
			}
		}
	}
	h.fails("escapes", "io.folder.create:/up/new")
	h.fails("escapes", "io.file.delete:/up/secret")
	assert.Equal(t, before, filesIn(t, parent))
}

func TestAFailureDestroysNothing(t *testing.T) {
	h, folder := withFolder(t, base.Fuel(200_000))
	files := map[string]string{"a": "first", "big": strings.Repeat("x", 1<<20)}
	write(t, folder, files)
	h.fails(`"/none"`, "io.file.copy:/none\n   .:/a")
	h.fails(`"/none"`, "io.file.move:/none\n   .:/a")
	h.fails("both the source and the destination", "io.file.copy:/a\n   .:/")
	h.fails("both the source and the destination", "io.file.move:/a\n   .:./a")
	h.fails("null", "io.file.save:/a\n   .")
	h.fails("fuel limit", "io.file.copy:/big\n   .:/a")
	assert.Equal(t, files, filesIn(t, folder))
}

func TestReadingAndWritingAreApart(t *testing.T) {
	in, out := t.TempDir(), t.TempDir()
	write(t, in, map[string]string{"a": "text"})
	newHost(t, base.AllowWrite(in)).fails("a folder to read", "io.file.copy:/a\n   .:/b")
	newHost(t, base.AllowRead(in), base.AllowWrite(out)).does("io.file.copy:/a\n   .:/a")
	assert.Equal(t, filesIn(t, in), filesIn(t, out))
}

func TestALargeFileIsNotRead(t *testing.T) {
	h, folder := withFolder(t, base.Memory(1<<20))
	write(t, folder, map[string]string{"big": ""})
	require.NoError(t, os.Truncate(filepath.Join(folder, "big"), 1<<26))
	h.fails("memory limit", "io.file.load:/big")
}

func TestWhatIsStoredCountsAsOutput(t *testing.T) {
	h, folder := withFolder(t, base.MaxOutput(10_000))
	write(t, folder, map[string]string{"big": strings.Repeat("a", 20_000), "kept": "old"})
	for _, source := range []string{
		`(io.file.save "/kept" (Str repeat 20000 "a"))`, "io.file.copy:/big\n   .:/kept",
		`(List times 100 (fn (_ i) (io.file.save (Str str "/empty" i) "")))`,
		`(List times 100 (fn (_ i) (io.folder.create (Str str "/folder" i))))`,
		`(io.folder.create (Str repeat 100 "/a"))`,
	} {
		h.fails("output limit", source)
	}
	h.gives(`"old"`, `(io.file.load "/kept")`)
	h.does(`(List times 100 (fn (_ i) (io.folder.create "/same")))`)
}

func TestPins(t *testing.T) {
	h, folder := withFolder(t, base.Allow("io.file.load:/prices/*", "io.file.copy:/prices/*"))
	write(t, folder, map[string]string{"prices/a": "1", "prices/b": "2", "secret": "s"})
	h.gives(`"1"`, "load-file:prices/./a\nreturn:x:-")
	for _, source := range []string{
		"load-file:/secret", "io.file.load:/prices/../secret", `(load-file "/secret")`, "io.file.copy:/prices/a\n   .:/secret",
		"whitelist\n   vocabulary\n      io.file.load:/prices/a\n   .lambda\n      io.file.load:/prices/b",
	} {
		h.fails("pins", source)
	}
}

func TestExecute(t *testing.T) {
	h, folder := withFolder(t)
	write(t, folder, map[string]string{
		"echo.hl":   "\uFEFF.arguments\r\n   n:int\r\nyield\r\n   n:x:@.arguments/*/n\r\n   from:x:@.filename",
		"delete.hl": "io.file.delete:/echo.hl", "self.hl": "io.file.execute:/self.hl", "bad.hl": "a\n b",
	})
	h.gives(`{"n":4,"from":"/echo.hl"}`, "io.file.execute:/echo.hl\n   n:int:4\nreturn-nodes:x:-/*")
	h.gives(`{"n":5,"from":"echo.hl"}`, ".n:int:5\nexecute-file:echo.hl\n   n:x:@.n\nreturn-nodes:x:-/*")
	h.gives(`{"n":6,"from":"/echo.hl"}`, `(io.file.execute "/echo.hl" '((n . 6)))`)
	h.fails("io.file.delete", "whitelist\n   vocabulary\n      io.file.execute\n   .lambda\n      io.file.execute:/delete.hl")
	assert.FileExists(t, filepath.Join(folder, "echo.hl"))
	h.fails("/bad.hl", "io.file.execute:/bad.hl")
	newHost(t, base.AllowRead(folder), base.Depth(50)).fails("depth limit", "io.file.execute:/self.hl")
}

func TestASlotLentToAChildBaseReachesNoFurther(t *testing.T) {
	h, folder := withFolder(t, base.Allow("io.file.load:/open"))
	write(t, folder, map[string]string{"open": "1", "shut": "2", "a.hl": "return:ran"})
	const lend = `(def b (Base make)) (b bind 'load io.file.load) (b bind 'run io.file.execute) `
	h.gives(`"1"`, lend+`(b eval '(load "/open"))`)
	h.fails("pins", lend+`(b eval '(load "/shut"))`)
	h.fails("child base", lend+`(b eval '(run "/a.hl"))`)
}
