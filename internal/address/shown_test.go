package address

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/review"
)

// The page shows "Go" in a <p>. Its source is the first file; the second, if any, uses that as <Action>. The literal
// that may be rewritten is between « and ». Without those there is none.
func TestOnlyDisplayedTextIsALiteral(t *testing.T) {
	for _, c := range []struct{ kind, element, user string }{
		{"jsx", `<p>{status === 'Go' ? status : 'Stop'}</p>`, ""},
		{"jsx", `<p>{status === 'Go' ? '«Go»' : 'Stop'}</p>`, ""},
		{"jsx", `<p>{a ? 'Stop' : b?.c ? ("«Go»") : null}</p>`, ""},
		{"jsx", `<p>{busy ? <Spinner size={a ? 1 : 2} /> : '«Go»'}</p>`, ""},
		{"jsx", `<p>{ready && '«Go»'}{/* 'Go' */}</p>`, ""},
		{"jsx", `<p>{'Go' && status}</p>`, ""},
		{"jsx", `<p>{(a || 'Go') ? 'Yes' : 'No'}</p>`, ""},
		{"jsx", `<p>{user.name || 'Go'}</p>`, ""},
		{"jsx", `<p>{t('Go')}</p>`, ""},
		{"jsx", `<p>{labels['Go']}</p>`, ""},
		{"jsx", `<p>{['Go', 'Stop'].filter(on)}</p>`, ""},
		{"jsx", `<p title="Go">{user.plan}</p>`, ""},
		{"jsx", `<p>{name}<Tip>Go</Tip></p>`, ""},
		{"jsx", `<p>{icon()}«Go»</p>`, ""},

		{"jsx", `<p>{children}</p>`, `<Action kind="Go">{labels.del}</Action>`},
		{"jsx", `<p>{children}</p>`, `<Action kind="Go">«Go»</Action>`},
		{"jsx", `<p className={c} {...props} />`, `<Action kind="Go">«Go»</Action>`},
		{"jsx", `<p>{props.label}</p>`, `<Action on kind="Go" go={() => a > b} label="«Go»" />`},
		{"jsx", `<p>{label}</p>`, `<Action label={a ? "«Go»" : "Stop"} />`},
		{"jsx", `<p>{label}</p>`, `<Action label={t("Go")} />`},
		{"jsx", `<p>{label}</p>`, `<Action label={name}>Go</Action>`},
		{"jsx", `<p>{labels[kind]}</p>`, `<Action kind="Go" />`},
		{"jsx", `<p onClick={() => kind === 'Stop' && stop()}>{kind}</p>`, `<Action kind="Go" />`},

		{"vue", `<p>{{ status === 'Go' ? status : 'Stop' }}</p>`, ""},
		{"vue", `<p>{{ a < b ? '«Go»' : 'Stop' }}</p>`, ""},
		{"vue", `<p v-if="s === 'Go'">{{ s }}</p><p>{{ other }}</p>`, ""},
		{"vue", `<p><template v-if="a">Go</template><template v-else>{{ s }}</template></p>`, ""},
		{"vue", `<p><slot>Go</slot></p>`, `<Action>{{ s }}</Action>`},
		{"vue", `<p><slot /></p>`, `<Action kind="Go">{{ labels.del }}</Action>`},
		{"vue", `<p><slot /></p>`, `<Action>Stop</Action><Action>«Go»</Action>`},
		{"vue", `<p><slot /></p>`, `<Action>{{ s }}</Action><Action>Go</Action>`},
		{"vue", `<p><slot /></p>`, `<h1>Go</h1><action>{{ s }}</action>`},
		{"vue", `<p>{{ shortName }}</p>`, `<action short-name="«Go»" />`},
		{"vue", `<p>{{ label }}</p>`, `<Action :label="'«Go»'" />`},
		{"vue", `<p>{{ label }}</p>`, `<Action :label="Go" />`},

		{"svelte", `<p>{status === 'Go' ? status : 'Stop'}</p>`, ""},
		{"svelte", `<p>{#if status === 'Go'}{status}{/if}</p>`, ""},
		{"svelte", `<p>{#if status === 'Go'}«Go»{:else}Stop{/if}</p>`, ""},
		{"svelte", `<p>{#if a}Go{:else}{status}{/if}</p>`, ""},
		{"svelte", `<p>{#if a}{@const k = b ? 'Go' : 'No'}{f(k)}{/if}</p>`, ""},
		{"svelte", `<p>{@render children?.()}</p>`, `<Action kind="Go">{labels.del}</Action>`},
		{"svelte", `<p>{@render children?.()}</p>`, `<Action {kind}>«Go»</Action>`},

		// With no clue, the text is searched for.
		{"js", `if (status === 'Go') show(status);`, ""},
		{"js", `const kinds = ['Go', 'Stop'];`, ""},
		{"js", `p.textContent = 'Go' === a ? a : b;`, ""},
		{"js", `p.textContent = '«Go»';`, ""},
		{"js", "html`<p>«Go»</p>`", ""},
		{"json", `{"status": "Go"}`, ""},
	} {
		t.Run(c.element+c.user, func(t *testing.T) {
			root, want := t.TempDir(), ""
			var clues []Clue
			for i, source := range []string{c.element, c.user} {
				file := []string{"Action.", "App."}[i] + c.kind
				if before, _, marked := strings.Cut(source, "«"); marked {
					want = file + ": " + before + "Go"
				}
				if err := os.WriteFile(filepath.Join(root, file), []byte(strings.NewReplacer("«", "", "»", "").Replace(source)), 0o644); err != nil {
					t.Fatal(err)
				}
				clue := Clue{Kind: c.kind, File: file, Line: 1, Column: 1, Tag: []string{"p", "Action"}[i], Text: "Go", Component: i > 0}
				if c.kind == "vue" {
					clue.Line = 0
				}
				if source != "" && c.kind != "js" && c.kind != "json" {
					clues = append(clues, clue)
				}
			}
			w, err := review.Open(root)
			if err != nil {
				t.Fatal(err)
			}
			defer w.Close()
			found := Find(t.Context(), w, fetch, Element{Text: "Go", Clues: clues})
			element, literal := found.Element, found.Text
			got := ""
			if literal != nil {
				got = literal.File + ": " + literal.Doc.Source()[:literal.Range.End]
			}
			if element == nil || got != want {
				t.Errorf("the address is %q, and the literal ends %q; want %q", show(element), got, want)
			}
		})
	}
}
