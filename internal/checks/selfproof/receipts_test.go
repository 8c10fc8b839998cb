package selfproof

import "github.com/naysay/naysay/prove"

// The state of a receipt has the numbers of sweep.json. Its mutants are in a.go, and then b.go.
func receipts() []universe { return []universe{mutants(), scores(), floors(), manifests()} }

const (
	caught   = `{"status":"caught","caught":1,"scored":1}`
	survived = `{"status":"survived","caught":0,"scored":1}`
	excluded = `{"status":"excluded","caught":0,"scored":0}`
	known    = `{"status":"survived","caught":0,"scored":1,"known":true}`
)

func score(caught, scored []prove.JSON) universe {
	return object(member("caught", caught...), member("scored", scored...))
}

var (
	verdicts   = []prove.JSON{`true`, `false`}
	upToTwo    = []prove.JSON{`0`, `1`, `2`}
	oneOrTwo   = upToTwo[1:]
	zeroOrOne  = []prove.JSON{`0`, `1`, absent, `null`, `"1"`, `true`}
	anyVerdict = member("passed", verdicts...)
)

func mutants() universe {
	row := object(
		member("status", `"caught"`, `"timeout"`, `"survived"`, `"unfired"`, `"flaky"`, `"excluded"`, `"unviable"`, `"Caught"`, `""`, absent, `null`, `true`),
		member("caught", zeroOrOne...), member("scored", zeroOrOne...),
	)
	second := prove.Map(prove.Loose(row), func(row prove.JSON) prove.JSON {
		if row == absent {
			return "[" + caught + "]"
		}
		return "[" + caught + "," + row + "]"
	})
	return object(field("sweep.json", object(
		field("mutants", second.Named("after one that is caught")), field("score", score(oneOrTwo, oneOrTwo)), field("gate", object(anyVerdict, member("min_score", `1`))),
	))).Named("a receipt's rows")
}

func scores() universe {
	number := []prove.JSON{`0`, `1`, `2`, absent, `null`, `"1"`}
	gate := object(member("passed", `true`, `false`, absent, `null`, `"true"`), member("min_score", `0.5`, `1`, absent, `null`))
	return object(field("sweep.json", object(
		member("mutants", `[]`, "["+caught+"]", "["+survived+"]", "["+excluded+"]", "["+caught+","+survived+"]", "["+caught+","+excluded+"]"),
		field("score", prove.Union(score(number, number), values(absent, `null`))), field("gate", prove.Union(gate, values(absent, `null`))),
	))).Named("a receipt's score and gate")
}

func floors() universe {
	floor := object(member("path", `"a.go"`, `"b.go"`, `"."`), member("min_score", `1`, absent), field("score", score(upToTwo[:2], upToTwo)), anyVerdict)
	gate := object(anyVerdict, member("min_score", `0.5`, `1`), field("floors", prove.Union(values(absent), prove.Array(1, 1, floor))), member("ratchet", absent, `{"caught":1,"scored":1}`, `{"caught":2,"scored":2}`))
	return object(field("sweep.json", object(
		member("mutants", "["+caught+","+survived+"]", "["+survived+","+caught+"]", "["+caught+","+known+"]"),
		member("score", `{"caught":1,"scored":2}`), member("asked", `{}`, `{"ratchet":true}`), field("gate", gate),
	))).Named("a receipt's floors and ratchet")
}

// manifests has receipts whose manifest is not derived from sweep.json, but written freely.
func manifests() universe {
	numbers := object(member("caught", `1`, `2`, absent, `null`, `"2"`), member("scored", `2`, `1`), member("mutants", `2`, absent))
	recipe := func(name string) universe {
		return values(`{"op":"sum","field":"`+prove.JSON(name)+`"}`, `{"op":"count"}`)
	}
	check := object(
		member("profile", `"rows-aggregate-v1"`), member("artifact", `"sweep.json"`), member("rows_key", `"mutants"`, `"files"`),
		field("recompute", object(field("caught", recipe("caught")), field("scored", recipe("scored")), member("mutants", `{"op":"count"}`))), field("expect", numbers),
	)
	return object(
		field("sweep.json", object(member("mutants", "["+caught+","+survived+"]"), field("score", score(oneOrTwo, upToTwo[2:])), member("gate", `{"passed":true,"min_score":0.5}`))),
		field("results", object(field("summary", object(field("sweep", numbers))), field("checks", prove.Array(1, 1, check)))),
	).Named("a receipt's manifest")
}
