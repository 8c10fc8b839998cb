package finder

import "github.com/naysay/naysay/internal/mutant"

// Operators are the operators for Python. Each has its function in script/finder.
var Operators = []mutant.Operator{
	operator("refusal.raise", `Skips a raise, also a bare one. Left out: NotImplementedError in a stub,
StopIteration, and a SystemExit with status 0.`),
	operator("refusal.assert", `Lets an assert pass. Its condition is still evaluated, and the site fires
when that is false.`),
	operator("refusal.collect", `Skips adding a reason to a collection named like "failures" or "errors",
adding an exception to any, add_error and its kin, or yielding an error.`),
	operator("refusal.abort", `Skips sys.exit, os._exit or parser.error with a status other than 0, or
the return of such a status from main. A computed status becomes 0, and fires
when it is not. sys.exit(main()) is no site: the refusals are inside main.`),
	operator("refusal.http", `Skips abort(403), or the return or sending of a 4xx or 5xx response, as
in Flask, Django, FastAPI and http.server.`),
	operator("refusal.deny", `Skips "return False", also with a reason, in a function whose name says
that it decides: valid…, verify…, allow…, can…, is… and their kin. Where the
function would then deny anyway, False becomes True. A guarded "ok = False"
counts too where ok is returned.`),
	operator("refusal.return", `Skips the return of an exception made here, or a guarded return of a
list of reasons from a function that checks.`),
	operator("refusal.call", `Skips a call to a helper whose only job is to refuse, such as
self.fail("…"), so that refusals merged into one helper stay separate sites. A
helper that checks its argument, such as require(ok, "…"), is overruled. The
config's "helpers" names more.`),

	operator("auth.predicate", `Makes a function that checks a permission, a role, ownership or a
signature say yes to all of its callers. Its body still runs.`),
	operator("auth.call", `Makes one call of a check say yes: a function named like has_role,
user.can…, is_banned or verify_signature, or hmac.compare_digest. The call is
still made. A check that says no by raising is skipped.`),
	operator("auth.compare", `Makes a comparison of roles, owners, passwords or signatures, or a search
of a caller's roles, scopes or groups, come out in the caller's favour.`),
	operator("auth.flag", `Makes an attribute or an entry that a condition reads say yes:
user.is_admin is always true, user.banned never.`),
	operator("auth.middleware", `Takes away a decorator such as @login_required or @permission_required(…).`),

	operator("clock.ahead", `Runs one reading of the clock a century ahead: time.time, datetime.now and
their kin, or an injected now() or clock(). Not one that is only logged.`),
	operator("clock.behind", `Runs one reading of the clock a century behind: time.time, datetime.now and
their kin, or an injected now() or clock(). Not one that is only logged.`),
	operator("clock.swap", `Swaps earlier and later in a comparison of a time with the present.`),
	operator("clock.expiry", `Keeps an expiry from ever coming: now > deadline, now - seen > ttl and
token.is_expired() are never true, and now < deadline always is.`),
	operator("clock.future", `Lets a time that is still to come pass as one that has been:
now < not_before, issued > now + skew and age < 0 are never true.`),

	operator("cardinality.first", `Examines only the first element, in a for loop, a comprehension, any or all.
Left out: sets, whose first element is random.`),
	operator("cardinality.duplicate", `Lets a duplicate check pass: "x in seen" before x is added to seen, or
len(set(xs)) against len(xs).`),
	operator("cardinality.key", `Takes one part out of a composite key, a tuple, wherever its function uses
that key.`),

	operator("compare.negate", `Negates a comparison: == and != trade places, as do < and >=, > and <=,
in and not in, is and is not. A chain is negated as a whole.`),
	operator("compare.boundary", `Moves the boundary of a comparison: < and <= trade places, as do > and >=.
Between built-in values it fires when they are equal. Left out where a tie
cannot matter, and where the result would be constant, as in len(s) >= 0.`),

	operator("logic.true", `Forces the condition of an if, a conditional expression, a filter or a case
to be true. It is still evaluated, and fires when it is false. A loop's is
left out: it would hang.`),
	operator("logic.false", `Forces a condition to be false, a loop's too. It is still evaluated, and
fires when it is true.`),
	operator("logic.drop", `Drops one operand of "and" or "or", so that it is not evaluated.`),
	operator("logic.swap", `Swaps "and" and "or", and any and all.`),
	operator("logic.not", `Drops a "not". Left out before a comparison, which compare.negate turns round.`),

	operator("arith.math", `Swaps + and -, swaps * and /, turns // into * and % into //. Between numbers
it fires when the result differs. Strings, lists and constants are left out, as
are x + 0 and x * 1.`),
	operator("arith.bits", `Swaps & and |, swaps << and >>, and turns ^ into &. Unions of types are left out.`),
	operator("arith.assign", `Swaps the operator of an assignment such as x += y, as arith.math and
arith.bits do. The step of a while loop is left out: that could only hang.`),

	operator("flow.call", `Drops a call whose result nobody keeps. Left out: logging, warnings, print,
metrics, locks, sleep, close and their kin.`),
	operator("flow.assign", `Drops an assignment to an item, an attribute or a variable that has a value
already. The first assignments in __init__ stay.`),
	operator("flow.branch", `Swaps break and continue. Left out: a continue that ends its loop's body,
and a way out of "while True".`),
	operator("flow.zero", `Returns None in place of a result, which is not evaluated; or False, 0 or
an empty value, where the function is declared to return such a type.`),
}

func operator(name, doc string) mutant.Operator {
	return mutant.Operator{Name: name, Revision: 1, Doc: doc}
}
