package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sidenote": main}) }

// TestScripts runs testdata/script/*.txtar, each in a new git repository.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			here, err := os.Getwd()
			if err != nil {
				return err
			}
			config := t.TempDir()
			env.Vars = append(env.Vars, "TESTDATA="+filepath.Join(here, "testdata"), "FIXTURES="+filepath.Join(here, "../../queue/testdata/comment-review"),
				"XDG_CONFIG_HOME="+config, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+filepath.Join(config, "git"), "GORACE=atexit_sleep_ms=0")
			if err := os.Mkdir(filepath.Join(env.WorkDir, ".git"), 0o755); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(config, "git"), []byte("[user]\nname = Ada\nemail = ada@example.com\n"), 0o644)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"keep": keep, "json": checkJSON, "exits": exits, "unescape": unescape, "await": await, "covers": covers,
		},
	})
}

// keep NAME [PATH] sets a variable to the last output, or to a value in its JSON.
func keep(ts *testscript.TestScript, _ bool, args []string) {
	value := strings.TrimSpace(ts.ReadFile("stdout"))
	if len(args) > 1 {
		value = lookUp(ts, args[1])
	}
	ts.Setenv(args[0], value)
}

// json PATH=VALUE... checks the last output. A step of a path is a key, an index, or len.
func checkJSON(ts *testscript.TestScript, _ bool, args []string) {
	for _, arg := range args {
		path, want, _ := strings.Cut(arg, "=")
		if got := lookUp(ts, path); got != want {
			ts.Fatalf("%s is %q, want %q", path, got, want)
		}
	}
}

func lookUp(ts *testscript.TestScript, path string) string {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for step := range strings.SplitSeq(path, ".") {
		present := false
		switch in := value.(type) {
		case map[string]any:
			value, present = in[step]
		case []any:
			if step == "len" {
				return strconv.Itoa(len(in))
			}
			if i, err := strconv.Atoi(step); err == nil && i < len(in) {
				value, present = in[i], true
			}
		}
		if !present {
			return "absent"
		}
	}
	if value == nil {
		return "null"
	}
	return fmt.Sprint(value)
}

// covers FILE checks that the last output has every value of a JSON file. It may have more fields.
func covers(ts *testscript.TestScript, _ bool, args []string) {
	var compare func(path string, want any)
	compare = func(path string, want any) {
		switch want := want.(type) {
		case map[string]any:
			for key, value := range want {
				compare(path+"."+key, value)
			}
		case []any:
			compare(path+".len", len(want))
			for i, value := range want {
				compare(path+"."+strconv.Itoa(i), value)
			}
		case nil:
			compare(path, "null")
		default:
			checkJSON(ts, false, []string{fmt.Sprint(path[1:], "=", want)})
		}
	}
	var want any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &want))
	compare("", want)
}

// exits CODE ARG... runs sidenote and checks its exit code. An error must be one line.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec("sidenote", args[1:]...); fmt.Sprint(err) != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
	if message := ts.ReadFile("stderr"); args[0] == "1" && strings.Count(message, "\n") != 1 {
		ts.Fatalf("the error is not one line: %q", message)
	}
}

// unescape FILE... drops each file's line ends and then reads it as a Go string, for exact bytes.
func unescape(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		text, err := strconv.Unquote(`"` + strings.NewReplacer("\n", "", `"`, `\"`).Replace(ts.ReadFile(file)) + `"`)
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o644))
	}
}

// await TEXT waits until `sidenote status` prints it.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); {
		if _ = ts.Exec("sidenote", "status"); strings.Contains(ts.ReadFile("stdout"), args[0]) {
			return
		}
	}
	ts.Fatalf("status never said %q", args[0])
}
