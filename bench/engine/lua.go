package engine

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// A Lua script is a chunk that is called with n and the list.
func prepareGopherLua(script string, in Input) (*Job, error) {
	// A call stack of a fixed size is the fastest. The registry can grow, because table.concat pushes every item.
	state := lua.NewState(lua.Options{CallStackSize: 1024, RegistrySize: 1024 * 20, RegistryMaxSize: 1 << 24, RegistryGrowStep: 1 << 16})
	_, data := list(in, builder[lua.LValue]{
		number: func(n int) lua.LValue { return lua.LNumber(n) },
		text:   func(s string) lua.LValue { return lua.LString(s) },
		flag:   func(b bool) lua.LValue { return lua.LBool(b) },
		list: func(items []lua.LValue) lua.LValue {
			table := state.CreateTable(len(items), 0)
			for _, item := range items {
				table.Append(item)
			}
			return table
		},
		object: func(keys []string, values []lua.LValue) lua.LValue {
			table := state.CreateTable(0, len(keys))
			for i, key := range keys {
				table.RawSetString(key, values[i])
			}
			return table
		},
	})
	state.SetGlobal("fee", state.NewFunction(func(l *lua.LState) int {
		l.Push(lua.LNumber(Fee(l.CheckInt64(1), l.CheckInt64(2))))
		return 1
	}))
	chunk, err := state.LoadString(script)
	if err != nil {
		return nil, err
	}
	job := NewJob(func() (lua.LValue, error) {
		if err := state.CallByParam(lua.P{Fn: chunk, NRet: 1, Protect: true}, lua.LNumber(in.N), data); err != nil {
			return nil, err
		}
		defer state.Pop(1)
		return state.Get(-1), nil
	}, exportGopherLua)
	job.Close = state.Close
	return job, nil
}

func freshGopherLua(line string) *Job {
	return NewJob(func() (lua.LValue, error) {
		state := lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 8, RegistrySize: 128})
		defer state.Close()
		err := state.DoString(line)
		return state.Get(-1), err
	}, exportGopherLua)
}

func exportGopherLua(result lua.LValue) (any, error) { return result.String(), nil }

// cLuaDriver times a chunk inside Lua, so that starting the process and reading the input do not count.
const cLuaDriver = `local function chunk(...)
%s
end
local n, data, result = %d, %s
collectgarbage()
local start = os.clock()
for _ = 1, tonumber(arg[1]) do result = chunk(n, data) end
io.write(os.clock() - start, " ", result)
`

func prepareCLua(script string, in Input) (*Job, error) {
	path, err := exec.LookPath(CLua)
	if err != nil {
		return nil, err
	}
	table := func(items []string) string { return "{" + strings.Join(items, ",") + "}" }
	_, data := list(in, builder[string]{
		number: strconv.Itoa,
		text:   strconv.Quote,
		flag:   strconv.FormatBool,
		list:   table,
		object: func(keys, values []string) string {
			for i, key := range keys {
				values[i] = key + "=" + values[i]
			}
			return table(values)
		},
	})
	source := fmt.Sprintf(cLuaDriver, script, in.N, data)
	var result string
	return &Job{
		External: true,
		Result:   func() (any, error) { return result, nil },
		Time: func(runs int) (time.Duration, error) {
			command := exec.Command(path, "-", strconv.Itoa(runs))
			command.Stdin = strings.NewReader(source)
			output, err := command.CombinedOutput()
			if err != nil {
				return 0, fmt.Errorf("%w: %s", err, output)
			}
			var clock string
			clock, result, _ = strings.Cut(string(output), " ")
			seconds, err := strconv.ParseFloat(clock, 64)
			return time.Duration(seconds * float64(time.Second)), err
		},
	}, nil
}
