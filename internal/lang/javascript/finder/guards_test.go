package finder_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted/findertest"
	"github.com/naysay/naysay/internal/mutant"
)

// refusalsIn returns the refusal sites of each piece of code.
func refusalsIn(t *testing.T, codes []string) (all [][]lang.Site) {
	t.Helper()
	for _, f := range js.FindIn(t, codes...) {
		all = append(all, slices.DeleteFunc(f.Sites, func(s lang.Site) bool { return mutant.Family(s.Operator) != "refusal" }))
	}
	return all
}

func TestNoMutantLeavesARequestUnanswered(t *testing.T) {
	t.Parallel()
	// Each has one refusal, and the edit that it must get. The plain edit that skips it is "".
	cases := [][2]string{
		{"(req, res, next) => { if (a) return next(); res.status(403).end() }", "return next();"},
		{"(req, res, next) => { if (a) return next(); res.statusCode = 403; res.end() }", "return next();"},
		{"(req, res, next) => { try { a(); next() } catch (error) { next(error) } }", "return next();"},
		{"(req, res, next) => a ? next() : res.sendStatus(401)", "next()"},
		{"(request, reply, done) => { if (a) done(); else reply.code(401).send() }", "return done();"},
		{"async (ctx, next) => { if (a) await next(); else ctx.throw(401) }", "return next();"},
		{"async (c, next) => { if (a) return next(); return c.text('no', 401) }", "return next();"},
		{"(c) => { if (a) return c.text('yes'); return c.text('no', 401) }", "return new Response();"},
		{"(req, res) => { if (a) res.json(a); else res.sendStatus(404) }", "return res.end();"},
		{"(request, reply) => { if (a) reply.send(a); else reply.code(404).send() }", "return reply.send();"},
		{"(error, req, res, next) => { res.status(500).end() }", "return res.end();"},
		{"(req, res) => { if (a) return true; res.sendStatus(403); return false }", "return true;"},
		{"(req, res, next) => { if (a) throw new Error('no'); next() }", ""},
		{"(req, res) => { if (a) res.sendStatus(403) }", ""},
		{"async (request, reply) => { if (a) return reply.code(401).send() }", ""},
	}
	var codes []string
	for _, c := range cases {
		codes = append(codes, "use("+c[0]+")")
	}
	for i, sites := range refusalsIn(t, codes) {
		want := cases[i][1]
		if want == "" {
			if len(sites) != 1 || sites[0].Retired {
				t.Errorf("%s: want one site that is not retired, got %+v", codes[i], sites)
			}
		} else if len(sites) != 2 || !sites[0].Retired || sites[1].Retired || sites[1].Replacement != want || sites[1].Check != sites[0].Check {
			t.Errorf("%s: want a retired site, and one with %q, got %+v", codes[i], want, sites)
		}
	}
}

func TestUnreachableCodeIsRetired(t *testing.T) {
	t.Parallel()
	f := js.Find(t, findertest.Write(t, "a.ts", `export function assertNever(a: never) { throw new Error(a) }
		export function f(a: 1) {
			if (a > 1) throw new Error("Unreachable");
			if (a > 2) { const rest: never = a; throw new Error(rest); }
			if (a > 3) assertNever(a);
			if (a > 4) throw new Error("the host is unreachable");
		}`))[0]
	var retired []bool
	for _, s := range f.Sites {
		if mutant.Family(s.Operator) == "refusal" {
			retired = append(retired, s.Retired)
		}
	}
	if want := []bool{true, true, true, true, false}; !slices.Equal(retired, want) {
		t.Errorf("retired: %v, want %v", retired, want)
	}
}

func TestFallthroughSharesTheCheckOfItsRefusal(t *testing.T) {
	t.Parallel()
	sites := refusalsIn(t, []string{"use((req, res) => {\n if (a) {\n res.sendStatus(401)\n return\n }\n res.end() })"})[0]
	if len(sites) != 2 || sites[1].Operator != "refusal.fallthrough" || sites[1].Check != sites[0].Check || sites[1].Guard != "a" {
		t.Errorf("got %+v", sites)
	}
}

func TestContextSaysWhatAGuardAppliesTo(t *testing.T) {
	t.Parallel()
	cases := [][2]string{
		{"app.post('/tasks', requireAuth, handle)", "POST /tasks"},
		{"app.route('/tasks').get(requireAuth, handle)", "GET /tasks"},
		{"class A { @UseGuards(B) list() {} }", "A.list"},
		{"import { z } from 'zod'; z.object({ title: z.string().max(9) })", "title"},
		{"import { body } from 'express-validator'; body('mail').isEmail()", "mail"},
		{"import { IsEmail } from 'class-validator'; class A { @IsEmail() mail }", "A.mail"},
		{"import Joi from 'joi'; const s = Joi.object(); s.xor('query', 'keys')", "query, keys"},
		{"db.findMany({ where: { orgId } })", "orgId"},
	}
	var codes []string
	for _, c := range cases {
		codes = append(codes, c[0])
	}
	for i, sites := range refusalsIn(t, codes) {
		if len(sites) != 1 || sites[0].Context != cases[i][1] {
			t.Errorf("%s: want one site about %q, got %+v", codes[i], cases[i][1], sites)
		}
	}
}

func TestGuardsAreFollowedAcrossFiles(t *testing.T) {
	t.Parallel()
	files := js.Find(t,
		findertest.Write(t, "app.js", "const gate = require('./gate'), { timer } = require('./timer')\napp.use(timer)\napp.use(gate)"),
		findertest.Write(t, "gate.js", "module.exports = (req, res, next) => { if (req.bad) throw new Error('no'); next() }"),
		findertest.Write(t, "timer.js", "exports.timer = (req, res, next) => next()"))
	var got []string
	for _, s := range files[0].Sites {
		if s.Operator == "refusal.attachment" {
			got = append(got, string(files[0].Bytes[s.Start:s.End]))
		}
	}
	if !slices.Equal(got, []string{"gate"}) {
		t.Errorf("attachments: %q", got)
	}
}

func TestGuardsAreFollowedIntoFilesThatAreOnlyImported(t *testing.T) {
	t.Parallel()
	app := findertest.Write(t, "app.js", `import known from './known.js'
		import timer from './timer.js'
		import broken from './broken.js'
		import missing from './missing.js'
		import built from './dist/built.js'
		app.get('/', timer, broken, missing, built, known, handle)`)
	const known = `import caught from './caught.js'
		const known = caught(async (req, res, next) => { if (req.bad) throw new Error('no'); next() })
		export default known`
	for name, code := range map[string]string{
		"known.js":      known,
		"dist/built.js": known,
		"caught.js":     "export default (fn) => (req, res, next) => fn(req, res, next).catch(next)",
		"timer.js":      "export default (req, res, next) => next()",
		"broken.js":     "export default (",
	} {
		path := filepath.Join(filepath.Dir(app), name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(code), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	f := js.Find(t, app)[0]
	var got []string
	for _, s := range f.Sites {
		if s.Operator == "refusal.attachment" {
			got = append(got, string(f.Bytes[s.Start:s.End]))
		}
	}
	if !slices.Equal(got, []string{"known"}) {
		t.Errorf("attachments: %q", got)
	}
}
