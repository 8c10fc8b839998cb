package finder_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/catalog"
)

// uses has, for each list of guards_python.toml, an operator and code in which NAME stands for an entry. The code must
// have a site of the operator with each entry, and none with another name. A "-" before the operator reverses that.
var uses = map[string][2]string{
	"statement.redirects":         {"statement", "def f(u):\n if not u.is_admin:\n  return NAME('/')\n return 1"},
	"statement.logins":            {"statement", "def f(user):\n if not user:\n  return redirect('/NAME')\n return 1"},
	"statement.messengers":        {"statement", "def f(a):\n if a:\n  NAME('error')\n  return redirect('/')\n return 1"},
	"statement.complaints":        {"statement", "def f(a):\n if a:\n  flash('NAME')\n  return redirect('/')\n return 1"},
	"statement.refusing_answers":  {"statement", "def f(a):\n if a:\n  return a.NAME()\n return 1"},
	"statement.answers":           {"statement", "def f(u):\n if not u.is_admin:\n  return NAME(u)\n return 1"},
	"statement.status_parameters": {"statement", "def no(NAME): return g(NAME)\ndef f(a):\n if a:\n  return no(403)\n return 1"},
	"statement.request_errors":    {"statement", "def g(a):\n if a.b: raise NAME\n return a\ndef f(a):\n b = g(a)"},
	"statement.checks":            {"statement", "def f(a):\n a.NAME()"},
	"statement.django_lookups":    {"statement", "a = NAME(Note, pk=1)"},
	"statement.flask_lookups":     {"statement", "a = db.NAME(b)"},
	"statement.sockets":           {"fallthrough", "def f(NAME):\n if a:\n  NAME.close(1008)\n  return\n b()"},

	"statement.failure_names":     {"statement", "def f(a):\n if a:\n  return NAME()\n return 1"},
	"statement.raisers":           {"statement", "def f(a):\n a.NAME()"},
	"statement.demanding_lookups": {"statement", "def NAME(a): return a\ndef f(a):\n return NAME(a)"},

	"verdict.fields":        {"verdict", "def f(a):\n if a:\n  return R(NAME=False)\n return b"},
	"verdict.people":        {"verdict", "def f(a): return a.NAME.is_active"},
	"verdict.good_states":   {"verdict", "def f(user): return user.NAME"},
	"verdict.bad_states":    {"verdict", "def f(user): return user.NAME_at is None"},
	"verdict.ranks":         {"verdict", "def f(user): return user.NAME > 1"},
	"verdict.homes":         {"verdict", "class NAME:\n def is_it(s, user): return s.a > 1"},
	"verdict.methods":       {"verdict", "def NAME(a): return a.b > 1"},
	"verdict.deciders":      {"verdict", "def NAME_it(a): return a.b > 1"},
	"verdict.boolean_calls": {"verdict", "def verify(a): return NAME(a)"},
	"verdict.tokens":        {"verdict", "def f(a):\n if check_NAME(a): b()"},
	"verdict.flags":         {"verdict", "def f(a):\n NAME = False\n if NAME: b()"},
	"verdict.denials":       {"verdict", "def verify(a):\n if a:\n  return NAME\n return b"},

	"skip.good":              {"skip", "x = [a for a in b if is_NAME(a)]"},
	"skip.bad":               {"skip", "x = [a for a in b if not is_NAME(a)]"},
	"skip.dangerous_texts":   {"skip", "x = [a for a in b if 'NAME' not in a]"},
	"skip.containment_calls": {"skip", "x = [a for a in b if NAME(a)]"},
	"skip.danger_tests":      {"skip", "x = [a for a in b if not a.NAME]"},
	"skip.limits":            {"skip", "x = [a for a in b if a < c.NAME_size]"},
	"skip.measures":          {"skip", "x = [a for a in b if a < c.max_NAME]"},
	"skip.omissions":         {"skip", "NAME = ['password']"},
	"skip.paths":             {"skip", "x = [a for NAME in b if NAME.startswith(root)]"},
	"skip.roots":             {"skip", "x = [a for path in b if path.startswith(NAME)]"},
	"skip.credentials":       {"skip", "x = [a for a in b if a != 'NAME']"},
	"skip.presence_tests":    {"-skip", "def f(a):\n if not NAME(a): return\n b()"},
	"skip.complaints":        {"skip", "def f(a):\n if a > 1:\n  a.NAME()\n  return\n b()"},
	"skip.destinations":      {"skip", "if a.NAME == b:\n h['Cookie'] = c"},

	"shortcut.sessions":  {"shortcut", "def f(a):\n if a in NAME:\n  return b\n if a.c: abort(403)"},
	"shortcut.logged_in": {"shortcut", "def f(a):\n if a.NAME:\n  return b\n if a.c: abort(403)"},

	"attachment.optional":         {"-attachment", "a = NAME()\n@a.login_required(optional=True)\ndef f(): pass"},
	"attachment.holders":          {"-attachment", "@app.before_request\ndef f():\n if a: abort(403)\n NAME.user = a"},
	"attachment.decorators":       {"attachment", "a = NAME(view)"},
	"attachment.factories":        {"attachment", "a = NAME('b')(view)"},
	"attachment.limit_methods":    {"attachment", "@limiter.NAME('1/day')\ndef f(): pass"},
	"attachment.limiters":         {"attachment", "@NAME.limit('1/day')\ndef f(): pass"},
	"attachment.hooks":            {"attachment", "@app.NAME\ndef f():\n if a: abort(403)"},
	"attachment.hook_methods":     {"attachment", "class M:\n def NAME(s):\n  if a: abort(403)\nclass V(M, View): pass"},
	"attachment.next_handlers":    {"shortcut", "def f(r):\n if r.a:\n  return NAME(r)\n if r.b: abort(403)"},
	"attachment.installers":       {"attachment", "app.NAME(TrustedHostMiddleware)"},
	"attachment.classes":          {"attachment", "MIDDLEWARE = ['a.NAME']"},
	"attachment.extensions":       {"attachment", "NAME(app)"},
	"attachment.lists":            {"attachment", "NAME = [A]"},
	"attachment.open_permissions": {"-attachment", "permission_classes = [NAME]"},
	"attachment.middleware_lists": {"attachment", "NAME = [Middleware(TrustedHostMiddleware)]"},
	"attachment.dependencies":     {"attachment", "def f(a=NAME(auth)): pass"},
	"attachment.async_makers":     {"attachment", "b = users.NAME()\ndef f(a=Depends(b)): return a"},
	"attachment.guard_words":      {"attachment", "def f(a=Depends(get_NAME)): pass"},
	"attachment.verbs":            {"attachment", "@NAME\ndef f(): pass"},
	"attachment.checked":          {"attachment", "@check_NAME\ndef f(): pass"},
	"attachment.demands":          {"attachment", "class V:\n NAME = 'a'"},
	"attachment.rule_makers":      {"attachment", "NAME('a', b & c)"},
	"attachment.schemes":          {"attachment", "from fastapi.security import NAME\na = NAME()"},

	"scope.queries":        {"scope", "x = a.NAME(b, owner=c)"},
	"scope.querysets":      {"scope", "x = a.NAME.get(owner=c)"},
	"scope.owners":         {"scope", "x = a.filter(NAME=c)"},
	"scope.suffixes":       {"scope", "x = a.filter(owner__NAME=c)"},
	"scope.callers":        {"scope", "x = a.filter(b=NAME.c)"},
	"scope.flags":          {"scope", "x = a.filter(is_NAME=False)"},
	"scope.states":         {"scope", "x = a.filter(NAME='published')"},
	"scope.permitted":      {"scope", "x = a.filter(id__in=NAME_ids)"},
	"scope.withheld":       {"scope", "x = a.exclude(id__in=NAME_ids)"},
	"scope.tests":          {"scope", "x = a.filter(A.owner.NAME(b))"},
	"scope.holders":        {"scope", "NAME = {'owner': a}"},
	"scope.expiries":       {"scope", "x = a.filter(NAME__gt=b)"},
	"scope.narrowers":      {"scope", "x = NAME_by_role(x)"},
	"scope.rows":           {"scope", "x = filter_by_role(NAME)"},
	"scope.lookups":        {"scope", "def NAME_it(a, user=None): return a.where(user)\nx = NAME_it(a, c)"},
	"scope.methods":        {"scope", "x = a.NAME(b)"},
	"scope.single_results": {"-scope", "class R(QuerySet):\n def of_NAME(s, u): return s.exclude(Q(owner=u)).NAME()\nx = a.of_NAME(b)"},

	"constraint.packages":        {"constraint", "import NAME\na = NAME.F(le=1)"},
	"constraint.makers":          {"constraint", "a = db.NAME(unique=True)"},
	"constraint.schema_packages": {"constraint", "class A(NAME.Model):\n a: EmailStr"},
	"constraint.bounds":          {"constraint", "a = pydantic.Field(NAME=1)"},
	"constraint.flags":           {"constraint", "a = rest_framework.CharField(NAME=True)"},
	"constraint.derived":         {"-constraint", "a = rest_framework.a_NAME_Field(read_only=True)"},
	"constraint.unstored":        {"-constraint", "NAME_pin = rest_framework.CharField(write_only=True)"},
	"constraint.safe_when_true":  {"constraint", "a(NAME=True)"},
	"constraint.safe_when_false": {"constraint", "a(NAME=False)"},
	"constraint.safe_settings":   {"constraint", "a.NAME = True"},
	"constraint.headers":         {"constraint", "a['NAME'] = b"},
	"constraint.token_decoders":  {"constraint", "a = NAME(b, c)"},
	"constraint.mode_calls":      {"constraint", "os.NAME(a, 0o600)"},
	"constraint.safe_calls":      {"constraint", "a = NAME(b)"},
	"constraint.validators":      {"constraint", "a = marshmallow.Str(NAME=[b])"},
	"constraint.annotations":     {"constraint", "A = Annotated[int, NAME(b)]"},
	"constraint.table_rules":     {"constraint", "a = (NAME('b'),)"},
	"constraint.lists":           {"constraint", "NAME = ['a']"},
	"constraint.size_limits":     {"constraint", "app.config['NAME'] = 1"},
	"constraint.text_types":      {"constraint", "class A(pydantic.BaseModel):\n a: NAME"},
	"constraint.number_types":    {"constraint", "class A(pydantic.BaseModel):\n a: NAME | None"},
	"constraint.text_fields":     {"constraint", "from django import forms\na = forms.NAME()"},

	"sanitiser.calls":          {"sanitiser", "a = NAME(b)"},
	"sanitiser.base_names":     {"sanitiser", "def f(a): return open(NAME(a))"},
	"sanitiser.file_calls":     {"sanitiser", "def f(a): return NAME(os.path.basename(a))"},
	"sanitiser.resolvers":      {"sanitiser", "def f(a): return NAME(a).startswith(b)"},
	"sanitiser.decoders":       {"sanitiser", "def f(a): return NAME(a).startswith(b)"},
	"sanitiser.private_fields": {"sanitiser", "del a['NAME']"},
	"sanitiser.verbs":          {"sanitiser", "def NAME_it(a): return a\nb = NAME_it(c)"},
	"sanitiser.harmful_texts":  {"sanitiser", "a = b.replace('NAME', '')"},
	"sanitiser.header_lists":   {"sanitiser", "for a in to_NAME:\n headers.pop(a)"},

	"noise.type_tests":      {"-assert", "assert NAME(a, b)"},
	"noise.protocol_errors": {}, // TestNoise has these two
	"noise.messages":        {},
	"noise.secrecy":         {"raise", "def __getattr__(a):\n if a: raise AttributeError('it is NAME')"},
}

func TestCatalogue(t *testing.T) {
	t.Parallel()
	var topics map[string]map[string]any
	data, err := os.ReadFile("../../catalog/guards_python.toml")
	if err != nil || toml.Unmarshal(data, &topics) != nil {
		t.Fatalf("cannot read the catalogue: %v", err)
	}
	const unlisted = "other"
	var codes, operators []string
	var wanted []bool
	lists := catalog.For("python")
	for topic, tables := range topics {
		for table := range tables {
			use, ok := uses[topic+"."+table]
			if !ok {
				t.Errorf("%s.%s has no line in uses", topic, table)
			}
			operator, reversed := strings.CutPrefix(use[0], "-")
			for _, entry := range append(lists[topic+"."+table], unlisted) {
				if table == "safe_calls" {
					entry, _, _ = strings.Cut(entry, ":")
				}
				if operator != "" && entry[0] != '/' {
					codes, operators = append(codes, strings.ReplaceAll(use[1], "NAME", entry)), append(operators, "refusal."+operator)
					wanted = append(wanted, (entry != unlisted) != reversed)
				}
			}
		}
	}
	for i, f := range py.FindIn(t, codes...) {
		if got := slices.ContainsFunc(f.Sites, func(s lang.Site) bool { return s.Operator == operators[i] && !s.Retired }); got != wanted[i] {
			t.Errorf("a site of %s is found: %v, want %v, in\n%s", operators[i], got, wanted[i], codes[i])
		}
	}
}

// Skipping a refusal that nothing follows only returns None, so that mutant gives way to one that serves the request.
func TestLastRefusal(t *testing.T) {
	t.Parallel()
	for code, served := range map[string]string{
		"if a.ok:\n  return view(a)\n abort(401)":                           "return view(a)",
		"if not a.ok:\n  raise PermissionDenied\n else:\n  b()\n  return a": "b()\n  return a",
		"if a.ok:\n  if a.b:\n   return view(a)\n log()\n return 'no', 403": "return view(a)",
		"if a.ok:\n  return\n abort(401)":                                   "",
		"if a:\n  return view(a)\n abort(404)":                              "",
		"if a.ok:\n  b = g()\n  if b.ok:\n   return b\n abort(403)":         "",
		"if a.ok:\n  return '''\n'''\n abort(403)":                          "",
	} {
		got, retired := "", false
		for _, s := range py.FindIn(t, "def f(a):\n "+code)[0].Sites {
			if s.Operator == "refusal.statement" {
				got = s.Replacement
			}
			retired = retired || s.Retired
		}
		if got != served || retired != (served != "") {
			t.Errorf("%q: got the edit %q and a retired site: %v, want %q", code, got, retired, served)
		}
	}
}

func TestNoise(t *testing.T) {
	t.Parallel()
	retired := []string{
		"assert isinstance(a, str)",
		"assert a is not None and callable(a.b)",
		"assert a is None or isinstance(a, str)",
		"assert a, 'for mypy'",
		"assert False, 'This should never happen'",
		"raise AssertionError('unreachable')",
	}
	for _, entry := range catalog.For("python")["noise.protocol_errors"] {
		method, raised, _ := strings.Cut(entry, ":")
		retired = append(retired, "def "+method+"(a, b):\n raise "+raised+"(b)")
	}
	kept := []string{
		"assert isinstance(a, str), 'a must be text'",
		"assert a is None",
		"assert isinstance(a, int) and a > 0",
		"raise RuntimeError('the host is unreachable')",
		"def __setattr__(a, b, c):\n raise AttributeError(b)",
		"def __getattr__(a, b):\n raise PermissionError(b)",
	}
	for i, f := range py.FindIn(t, slices.Concat(retired, kept)...) {
		at := slices.IndexFunc(f.Sites, func(s lang.Site) bool { return strings.HasPrefix(s.Operator, "refusal.") })
		if want := i < len(retired); at < 0 || f.Sites[at].Retired != want {
			t.Errorf("%q: want a site whose Retired is %v, got %+v", f.Bytes, want, f.Sites)
		}
	}
}

// A rule's context is in its id, so that adding a field does not rename the mutants of the others.
func TestContext(t *testing.T) {
	t.Parallel()
	var got, prints []string
	for _, s := range py.FindIn(t, "class A:\n a = pydantic.Field(le=1)\n b = pydantic.Field(le=1)\npath('c/', require_POST(d))")[0].Sites {
		got, prints = append(got, s.Context), append(prints, s.Fingerprint)
	}
	if !slices.Equal(got, []string{"a", "b", "c/"}) || prints[0] == prints[1] {
		t.Errorf("got the contexts %q and the fingerprints %q", got, prints)
	}
}
