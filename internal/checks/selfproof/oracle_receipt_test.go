package selfproof

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"
)

// oracleReceipt judges what a receipt claims beyond its checks. Other bundles pass.
func oracleReceipt(files *oracleFiles, manifest any) bool {
	if _, ok := files.raw["sweep.json"]; !ok {
		return true
	}
	sweep := files.read("sweep.json")
	format, _ := oracleAt(sweep, "format").(string)
	task, hasTask := oracleText(oracleAt(manifest, "protocol", "task"))
	_, hasSubject := oracleText(oracleAt(manifest, "subject", "id"))
	const prefix = "naysay.receipt/"
	if !strings.HasPrefix(format, prefix) && !strings.HasPrefix(task, prefix) && (hasTask || hasSubject) {
		return true
	}

	mutants, _ := oracleAt(sweep, "mutants").([]any)
	for _, mutant := range mutants {
		if _, ok := mutant.(map[string]any); ok && !oracleStatus(mutant).stated(mutant) {
			return false
		}
	}
	score := oracleTally(sweep, false, "")
	capability, _ := oracleAt(manifest, "claim", "capability").(string)
	return score.stated(oracleAt(sweep, "score")) && score.told(capability) && oracleGate(sweep)
}

// An oracleScore is unsound when a value that it depends on cannot be read.
type oracleScore struct {
	caught, scored float64
	sound          bool
}

func oracleStatus(mutant any) oracleScore {
	switch oracleAt(mutant, "status") {
	case "caught", "timeout":
		return oracleScore{1, 1, true}
	case "survived", "unfired", "flaky":
		return oracleScore{0, 1, true}
	case "excluded", "unviable":
		return oracleScore{0, 0, true}
	}
	return oracleScore{}
}

// oracleTally scores the mutants at or below a floor's path, or all of them if it is empty.
func oracleTally(sweep any, ratchet bool, floor string) oracleScore {
	mutants, ok := oracleAt(sweep, "mutants").([]any)
	total := oracleScore{sound: ok}
	for _, mutant := range mutants {
		if floor != "" {
			file, ok := oracleAt(mutant, "file").(string)
			if !ok {
				return oracleScore{}
			}
			if !oracleBelow(sweep, file, floor) {
				continue
			}
		}
		one := oracleStatus(mutant)
		if !one.sound {
			return oracleScore{}
		}
		if ratchet && one.caught == 0 && oracleAt(mutant, "known") == true && oracleAt(mutant, "lost") == nil {
			continue
		}
		total.caught += one.caught
		total.scored += one.scored
	}
	return total
}

// A file is relative to where naysay ran, and a floor to the folder of the config.
func oracleBelow(sweep any, file, floor string) bool {
	dir, _ := oracleAt(sweep, "source", "dir").(string)
	root, _ := oracleAt(sweep, "source", "config_dir").(string)
	floor = path.Join(root, floor)
	return floor == "." || strings.HasPrefix(path.Join(dir, file)+"/", floor+"/")
}

func oracleGate(sweep any) bool {
	gate, ok := oracleOptional[map[string]any](oracleAt(sweep, "gate"))
	floors, typed := oracleOptional[[]any](gate["floors"])
	if !ok || !typed {
		return false
	}
	ratchet := gate["ratchet"] != nil || oracleAt(sweep, "asked", "ratchet") == true
	judged := oracleTally(sweep, ratchet, "")
	least := gate["min_score"]
	if least == nil {
		least = json.Number("1") // the documented default
	}
	passed, sound := judged.reaches(least)
	for _, entry := range floors {
		floor, ok := oracleOptional[map[string]any](entry)
		var score oracleScore
		if at, _ := floor["path"].(string); at != "" {
			score = oracleTally(sweep, ratchet, at)
		}
		met, decided := score.reaches(floor["min_score"])
		if !ok || !score.stated(floor["score"]) || !oracleVerdict(floor["passed"], met, decided) {
			return false
		}
		passed, sound = passed && met, sound && decided
	}
	return judged.stated(gate["ratchet"]) && oracleVerdict(gate["passed"], passed, sound)
}

func oracleVerdict(claim any, truth, sound bool) bool {
	return claim == nil || sound && claim == truth
}

// 0 of 0 reaches any minimum.
func (s oracleScore) reaches(least any) (passed, sound bool) {
	n, ok := least.(json.Number)
	return s.scored == 0 || s.caught/s.scored >= oracleFloat(n), ok && s.sound
}

// stated judges the members caught and scored of v.
func (s oracleScore) stated(v any) bool {
	object, ok := oracleOptional[map[string]any](v)
	return ok && s.is(object["caught"], s.caught) && s.is(object["scored"], s.scored)
}

func (s oracleScore) is(claim any, truth float64) bool {
	return claim == nil || s.sound && oracleEqual(claim, truth)
}

var (
	oracleFraction = regexp.MustCompile(`(-?\d+(?:\.\d+)?)(?: ?/ ?| (?:out )?of (?:the )?)(-?\d+(?:\.\d+)?)`)
	oraclePercent  = regexp.MustCompile(`((?:minimum|gate|floor) of |at least )?(-?\d+(?:\.(\d+))?) ?%`)
)

// told judges "2 of 6", "2/6" and "33.3%" in prose. A threshold is not the score.
func (s oracleScore) told(prose string) bool {
	if !strings.ContainsAny(prose, "0123456789") {
		return true
	}
	for _, m := range oracleFraction.FindAllStringSubmatch(prose, -1) {
		if !s.is(json.Number(m[1]), s.caught) || !s.is(json.Number(m[2]), s.scored) {
			return false
		}
	}
	for _, m := range oraclePercent.FindAllStringSubmatch(prose, -1) {
		if m[1] == "" && !s.is(json.Number(m[2]), oracleRound(100*s.caught/s.scored, float64(len(m[3])))) {
			return false
		}
	}
	return true
}
