package selfproof

import "github.com/naysay/naysay/prove"

type universe = prove.Universe[prove.JSON]

var (
	values = prove.Values
	object = prove.Object
	field  = prove.Field[prove.JSON]
)

const absent = prove.Absent

func member(key string, texts ...prove.JSON) prove.Part { return field(key, values(texts...)) }

func loose(key string, texts ...prove.JSON) prove.Part {
	return field(key, prove.Loose(values(texts...)))
}

// oneCheck is the list of one check of a.json.
func oneCheck(parts ...prove.Part) prove.Part {
	return field("checks", prove.Array(1, 1, object(append([]prove.Part{member("profile", `"rows-aggregate-v1"`), member("artifact", `"a.json"`)}, parts...)...)))
}

var (
	anyVersion = member("vac_version", `"0.1"`, `"0.2"`)
	oneVersion = member("vac_version", `"0.2"`)
	anyMode    = member("strict", `false`, `true`)
	noSummary  = member("summary", `{}`)
	// Of twoRows, the count n is 2, and the sum s is 3.
	twoRows    = member("a.json", `[{"x":1},{"x":2}]`)
	twoRecipes = member("recompute", `{"n":{"op":"count"},"s":{"op":"sum","field":"x"}}`)
	operations = []prove.JSON{`"count"`, `"rate_true"`, `"sum"`, `"mean"`, `"min"`, `"max"`}
)

// A state has a bundle's evidence, and the parts of its manifest that make claims.
func bundles() []universe {
	return []universe{rows(), recipes(), expectations(), summaries(), checks(), frames(), twoChecks()}
}

func rows() universe {
	row := prove.Union(object(member("x", absent, `null`, `0`, `1`, `2`, `"1"`, `true`, `false`)), values(`null`, `1`))
	recipe := object(member("op", operations...), member("field", `"x"`))
	return object(
		oneVersion, field("a.json", prove.Array(0, 3, row)),
		field("results", object(noSummary, oneCheck(field("recompute", object(field("n", recipe))), field("expect", object(member("n", `0`, `0.5`, `1`, `2`, `3`)))))),
	).Named("rows")
}

func recipes() universe {
	recipe := object(loose("op", append(operations, `"Sum"`)...), loose("field", `"x"`, `"ok"`, `"y"`), loose("round", `1`, `-1`, `2`, `1.5`))
	claimed := member("n", `0`, `0.25`, `0.2`, `0.5`, `1`, `2`, `7.25`, `7.2`, `7`, `10`, `14.25`, `14.5`)
	return object(
		oneVersion, member("a.json", `[{"x":0.25,"ok":true},{"x":14.25,"ok":false}]`),
		field("results", object(noSummary, oneCheck(field("recompute", object(field("n", prove.Loose(recipe)))), field("expect", object(claimed))))),
	).Named("recipes")
}

func expectations() universe {
	expect := prove.Loose(object(loose("n", `2`, `3`, `2.0`), loose("s", `3`, `2`), member("N", absent, `2`, `null`)))
	return object(
		anyVersion, anyMode, twoRows,
		field("results", object(member("summary", `{}`, `{"n":2}`, `{"a":{"n":2}}`), oneCheck(twoRecipes, field("expect", expect)))),
	).Named("expectations")
}

func summaries() universe {
	scoped := prove.Loose(object(loose("n", `2`, `3`), member("other", absent, `3`, `4`)))
	summary := prove.Loose(object(loose("n", `2`, `3`, `{"n":2}`, `[2,3]`), field("a", scoped), member("a.s", absent, `3`, `2`), member("other", absent, `3`, `4`, `" 4% "`)))
	return object(
		anyVersion, anyMode, twoRows,
		field("results", object(field("summary", summary), oneCheck(twoRecipes, member("expect", `{"n":2}`)))),
	).Named("summaries")
}

func checks() universe {
	check := object(
		loose("profile", `"rows-aggregate-v1"`), loose("artifact", `"a.json"`, `"b.json"`), member("rows_key", absent, `null`, `"rows"`, `"other"`, `""`, `0`, `["rows"]`),
		member("recompute", `{"n":{"op":"count"}}`, absent, `null`, `{}`, `[]`), member("expect", `{"n":1}`, `{"n":0}`),
	)
	return object(
		oneVersion, member("a.json", `[{}]`, `{"rows":[{}]}`, `{"rows":[]}`, `{"rows":null}`, `{"rows":{"a":{}}}`, `{}`, `null`, absent),
		field("results", object(noSummary, field("checks", prove.Array(1, 1, check)))),
	).Named("checks")
}

func frames() universe {
	check := prove.Loose(object(member("profile", `"rows-aggregate-v1"`), member("artifact", `"a.json"`), twoRecipes, member("expect", `{"n":2}`, `{"n":3}`, absent)))
	summary := member("summary", `{"n":2}`, `{"n":3}`, `{"a":{"n":2}}`, `{"a":{"n":3}}`)
	return object(
		loose("vac_version", `"0.1"`, `"0.2"`, `0.2`, `"0.3"`), twoRows,
		field("results", prove.Loose(object(summary, field("checks", prove.Loose(prove.Array(0, 2, check)))))),
	).Named("frames")
}

func twoChecks() universe {
	check := object(
		member("profile", `"rows-aggregate-v1"`), member("artifact", `"a.json"`, `"b.json"`, `"more/a.json"`),
		member("recompute", `{"n":{"op":"count"}}`), member("expect", `{"n":1}`, `{"n":2}`),
	)
	scoped := []prove.JSON{absent, `{"n":1}`, `{"n":2}`}
	summary := object(member("n", absent, `1`, `2`), member("a", scoped...), member("b", scoped...), member("other", absent, `1`, `3`))
	return object(
		anyVersion, anyMode, member("a.json", `[{}]`), member("b.json", absent, `[{},{}]`), member("more/a.json", absent, `[{},{}]`),
		field("results", object(field("summary", summary), field("checks", prove.Array(1, 2, check)))),
	).Named("two checks")
}
