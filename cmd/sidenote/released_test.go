package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/pflag"
)

var hold = flag.String("hold", "", "record what programs can use today as testdata/released/`NAME`.txt")

// Each file in testdata/released lists what one release offered to programs. All of it must still be there.
func TestWhatWasReleasedIsStillThere(t *testing.T) {
	offered := slices.Concat(commandNames(), toolNames(t), languageServerNames(t), goNames(t, "anchor", "anchor/document", "queue"))
	offered = slices.Compact(slices.Sorted(slices.Values(offered)))
	if *hold != "" {
		check(t, os.WriteFile("testdata/released/"+*hold+".txt", []byte(strings.Join(offered, "\n")+"\n"), 0o644))
	}
	releases, _ := filepath.Glob("testdata/released/*.txt")
	if len(releases) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, release := range releases {
		names, err := os.ReadFile(release)
		check(t, err)
		for name := range strings.Lines(string(names)) {
			if _, found := slices.BinarySearch(offered, strings.TrimSpace(name)); !found {
				t.Errorf("%s had this, and it is gone: %s", release, strings.TrimSpace(name))
			}
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func commandNames() (names []string) {
	root := newRootCommand(&app{})
	root.InitDefaultCompletionCmd()
	for _, cmd := range commandsBelow(root) {
		name := strings.TrimPrefix(cmd.CommandPath(), "sidenote ")
		names = append(names, "command "+name)
		add := func(f *pflag.Flag) {
			names = append(names, fmt.Sprintf("command %s --%s", name, f.Name))
			if f.Shorthand != "" {
				names = append(names, fmt.Sprintf("command %s -%s", name, f.Shorthand))
			}
		}
		cmd.LocalFlags().VisitAll(add)
		cmd.InheritedFlags().VisitAll(add)
	}
	return names
}

// toolNames lists the MCP tools with their arguments and results. The CLI prints the same results as JSON.
func toolNames(t *testing.T) (names []string) {
	server := exec.Command("sidenote", "mcp")
	server.Dir = t.TempDir()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	check(t, err)
	defer session.Close()
	var fields func(at string, s *jsonschema.Schema)
	fields = func(at string, s *jsonschema.Schema) {
		if names = append(names, at); s.Items != nil {
			fields(at+"[]", s.Items)
		}
		for name, property := range s.Properties {
			fields(at+"."+name, property)
		}
	}
	for tool, err := range session.Tools(t.Context(), nil) {
		check(t, err)
		for side, schema := range map[string]any{"input": tool.InputSchema, "output": tool.OutputSchema} {
			var s jsonschema.Schema
			encoded, _ := json.Marshal(schema)
			check(t, json.Unmarshal(encoded, &s))
			fields("tool "+tool.Name+" "+side, &s)
		}
	}
	return names
}

func languageServerNames(t *testing.T) (names []string) {
	server := exec.Command("sidenote", "lsp")
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	check(t, server.Start())
	defer server.Wait() //nolint:errcheck // It is left without a shutdown.
	defer in.Close()
	const request = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"processId":null,"rootUri":null,"capabilities":{}}}`
	fmt.Fprintf(in, "Content-Length: %d\r\n\r\n%s", len(request), request)
	reader := bufio.NewReader(out)
	for line := ""; line != "\r\n"; {
		var err error
		line, err = reader.ReadString('\n')
		check(t, err)
	}
	var answer struct {
		Result struct {
			Capabilities struct{ ExecuteCommandProvider struct{ Commands []string } }
		}
	}
	check(t, json.NewDecoder(reader).Decode(&answer))
	for _, command := range answer.Result.Capabilities.ExecuteCommandProvider.Commands {
		names = append(names, "lsp "+command)
	}
	return names
}

// goNames lists the exported names of packages, with the types of their functions and fields.
func goNames(t *testing.T, packages ...string) (names []string) {
	for _, pkg := range packages {
		add := func(owner string, name *ast.Ident, kind string) {
			if name.IsExported() && (owner == "" || token.IsExported(owner)) {
				names = append(names, strings.TrimSpace(fmt.Sprintf("go %s %s %s", pkg, strings.TrimPrefix(owner+"."+name.Name, "."), kind)))
			}
		}
		files, _ := filepath.Glob("../../" + pkg + "/*.go")
		for _, name := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			check(t, err)
			ast.Inspect(file, func(node ast.Node) bool {
				switch node := node.(type) {
				case *ast.FuncDecl:
					add(strings.Trim(typesOf(node.Recv), "(*)"), node.Name, typesOf(node.Type.Params)+" "+typesOf(node.Type.Results))
				case *ast.ValueSpec:
					for _, name := range node.Names {
						add("", name, "")
					}
				case *ast.TypeSpec:
					add("", node.Name, "")
					if structure, ok := node.Type.(*ast.StructType); ok {
						for _, field := range structure.Fields.List {
							for _, name := range field.Names {
								add(node.Name.Name, name, types.ExprString(field.Type))
							}
						}
					}
				default:
					return true
				}
				return false
			})
		}
	}
	return names
}

func typesOf(fields *ast.FieldList) string {
	var list []string
	for i := 0; fields != nil && i < len(fields.List); i++ {
		list = append(list, slices.Repeat([]string{types.ExprString(fields.List[i].Type)}, max(1, len(fields.List[i].Names)))...)
	}
	return "(" + strings.Join(list, ", ") + ")"
}
