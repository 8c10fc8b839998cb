package prove

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// listed returns the states as JSON, and checks the formula.
func listed[T any](t *testing.T, u Universe[T]) string {
	t.Helper()
	var states []string
	for _, state := range slices.Collect(u.All()) {
		states = append(states, string(encode(&state)))
	}
	if uint64(len(states)) != u.Size() || u.Err() != nil {
		t.Errorf("%d states, %d by formula: %v", len(states), u.Size(), u.Err())
	}
	return strings.Join(states, " ")
}

type point struct {
	x int8
	Y *bool
}

func TestTheOrderOfEachPart(t *testing.T) {
	for p := range Record[point](Field("x", Range[int8](3, 3))).All() {
		if p.x != 3 {
			t.Errorf("an unexported field is %d", p.x)
		}
	}
	for _, c := range [][2]string{
		{listed(t, OneOf("b", "a")), `"b" "a"`},
		{listed(t, Range[int8](126, 127)), `126 127`},
		{listed(t, Range(-1, 1)), `-1 0 1`},
		{listed(t, Range(1, 0)), ``},
		{listed(t, Optional(Bool())), `null false true`},
		{listed(t, List(0, 2, Range(1, 2))), `[] [1] [2] [1,1] [1,2] [2,1] [2,2]`},
		{listed(t, List(0, 2, OneOf[int]())), `[]`},
		{listed(t, Subset(0, 9, 1, 2, 3)), `[] [1] [2] [3] [1,2] [1,3] [2,3] [1,2,3]`},
		{listed(t, Subset(2, 2, 1)), ``},
		{listed(t, Union(Record[point](Field("x", Range[int8](1, 2))), Record[point](Field("Y", Optional(OneOf(true)))))), `{"x":1,"Y":null} {"x":2,"Y":null} {"x":0,"Y":null} {"x":0,"Y":true}`},
		{listed(t, Depend(Range(0, 2), func(n int) Universe[int] { return Range(1, n) })), `1 1 2`},
		{listed(t, Map(Range(1, 2), func(n int) string { return strings.Repeat("a", n) })), `"a" "aa"`},
		{listed(t, Object(Field("a", Values(Absent, "null")), Field("<", Array(0, 1, Encoded(Range[int64](7, 7)))))), `{"<":[]} {"<":[7]} {"a":null,"<":[]} {"a":null,"<":[7]}`},
		{listed(t, Array(1, 1, Union(Values(Absent), Values("1", Absent), Encoded(OneOf(time.Second))))), `[1] [1000000000]`},
		{listed(t, Loose(Values("0", " [ ] "))), `0 [] "(absent)" null "" {} false true "0" [0]`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestSizesStopAtTheLargestNumber(t *testing.T) {
	all := Range[int64](math.MinInt64, math.MaxInt64)
	for i, size := range []uint64{all.Size(), Union(all, all).Size(), List(0, 64, Bool()).Size(), Subset(0, 99, make([]int, 99)...).Size()} {
		if size != math.MaxUint64 {
			t.Errorf("%d: %d", i, size)
		}
	}
}

func TestMistakes(t *testing.T) {
	type outer struct{ point }
	wrong := Values("{")
	for want, err := range map[string]error{
		"the zero value":            Universe[int]{}.Err(),
		"a list cannot have 2 to 1": List(2, 1, Bool()).Err(),
		"at most 4096":              List(0, 4097, Bool()).Err(),
		"a subset cannot have -1":   Subset(-1, 1, 1).Err(),
		"int is none":               Record[int]().Err(),
		`no field "z"`:              Record[point](Field("z", Bool())).Err(),
		`no field "x" of its own`:   Record[outer](Field("x", Range[int8](0, 1))).Err(),
		"has the type int8, but its universe holds int": Record[point](Field("x", Range(0, 1))).Err(),
		`the field "a" twice`:                           Object(Field("a", Values()), Field("a", Values())).Err(),
		"holds bool, not JSON":                          Object(Field("a", Bool())).Err(),
		"at most 1048576 choices":                       Depend(Range(0, 1<<20), func(int) Universe[bool] { return Bool() }).Err(),
		"`{` is not JSON":                               Optional(Loose(Array(0, 1, Object(Field("a", Depend(Bool(), func(bool) Universe[JSON] { return wrong })))))).Err(),
		"is not JSON":                                   Depend(wrong, func(JSON) Universe[bool] { return Bool() }).Err(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if states := slices.Collect(Union(Values("1"), wrong).All()); states != nil {
		t.Errorf("a mistaken universe has the states %v", states)
	}
}

func TestBoundsLeaveNothingOut(t *testing.T) {
	bounds := func(last int) string {
		return strings.Join(Depend(Range(1, 20), func(n int) Universe[point] {
			return Record[point](Field("x", Range(0, int8(min(n, last)))))
		}).bounds.lines(""), "\n")
	}
	if text := bounds(20); text == strings.Replace(bounds(19), "229", "230", 1) || !strings.Contains(text, "4 more cases, whose bounds have the SHA-256") || !strings.Contains(text, "Y: always zero") {
		t.Error(text)
	}
}

type family struct {
	Parent *family
	Kids   []*family
}

type role int

func (r role) String() string { return []string{"guest"}[r] }

func TestWeightAndDigest(t *testing.T) {
	root := &family{}
	root.Kids = []*family{{Parent: root}, {Parent: root}}
	seen := map[uint64]bool{}
	for _, c := range []struct {
		state  any
		weight int
	}{
		{false, 0}, {true, 0}, {uint8(2), 0}, {-3, 0}, {0.5, 0}, {"a,b", 0}, {new(4), 0}, {[]int{1, 2}, 2}, {[]int{2, 1}, 2}, {[1][]any{{nil, []int{1}}}, 4},
		{map[string]JSON{"a": Absent, "b": `[{},[],"\",["]`}, 4}, {map[string]JSON{"a": "1"}, 1}, {map[string]JSON{"b": "1"}, 1},
		{struct{ a, b JSON }{b: `{"c":1}`}, 2}, {root, 8},
	} {
		v := reflect.ValueOf(c.state)
		if got, digest := new(trail).weight(v, math.MaxInt), new(trail).digest(v); got != c.weight || seen[digest] || digest != new(trail).digest(v) {
			t.Errorf("%s weighs %d, not %d, or its digest is not its own", encode(&c.state), got, c.weight)
		}
		seen[new(trail).digest(v)] = true
		for enough := range c.weight + 2 {
			if got := new(trail).weight(v, enough); min(got, enough) != min(c.weight, enough) {
				t.Errorf("%s weighs %d if %d is enough", encode(&c.state), got, enough)
			}
		}
	}
}

func TestEncodedCannotLoseAState(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "unsupported value: NaN") {
			t.Errorf("got %s", got)
		}
	}()
	t.Error(slices.Collect(Encoded(OneOf(math.NaN())).All()))
}

func TestEncode(t *testing.T) {
	root := &family{}
	root.Kids = []*family{{Parent: root}}
	state := struct {
		Named  string `json:"name,omitempty"`
		hidden map[any][]byte
		when   time.Time
		day    time.Weekday
		odd    []any
		gone   JSON
		raw    JSON
	}{hidden: map[any][]byte{"b": []byte("<é\n"), 1: {0xff}}, odd: []any{nil, 0.5, math.NaN(), 1i, uint8(1), t.Name, JSON("{"), [1]bool{}}, raw: "[ 1 ]"}
	if got, want := string(encode(&state)), `{"name":"","hidden":{"1":[255],"b":"<é\n"},"when":"0001-01-01T00:00:00Z","day":"Sunday","odd":[null,0.5,"NaN","(0+1i)",1,"(func() string)","{",[false]],"raw":[1]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	type stamped struct {
		time.Time
		Roles []role
	}
	if got, want := string(encode(&[]any{root, stamped{Roles: []role{0, 7}}})), `[{"Parent":null,"Kids":[{"Parent":"(a cycle, or too much)","Kids":null}]},{"Time":"0001-01-01T00:00:00Z","Roles":["guest",7]}]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Each level holds the next one twice, so this state has a million paths, and neither a cycle nor much depth.
func TestAStateWithTooManyPathsIsCutShort(t *testing.T) {
	state := []any{}
	for range 20 {
		state = []any{state, state}
	}
	if got := string(encode(&state)); !strings.HasSuffix(got, `"(a cycle, or too much)"]`) {
		t.Errorf("got %d bytes that end in %s", len(got), got[len(got)-30:])
	}
}

// A sample is a universe, and its states as plain recursion lists them.
type sample struct {
	Universe[tree]
	states []tree
}

type tree struct {
	N    int
	Kids []tree
	Also []int
}

func drawSample(t *rapid.T, depth int) (s sample) {
	small := func(most int) int { return rapid.IntRange(0, most).Draw(t, "n") }
	kind := small(min(depth*5, 5))
	if kind == 0 {
		most := small(3)
		for n := range most {
			s.states = append(s.states, tree{N: n})
		}
		s.Universe = Record[tree](Field("N", Range(0, most-1)))
		return s
	}
	a := drawSample(t, depth-1)
	switch kind {
	case 1:
		b := drawSample(t, depth-1)
		return sample{Union(a.Universe, b.Universe), slices.Concat(a.states, b.states)}
	case 2:
		return sample{Sequence("a sequence", a.Size(), slices.Values(a.states)), a.states}
	case 3:
		cases := []sample{a, drawSample(t, depth-1), drawSample(t, 0)}
		return sample{Depend(Range(0, 2), func(i int) Universe[tree] { return cases[i].Universe }), slices.Concat(a.states, cases[1].states, cases[2].states)}
	}
	least := small(1)
	most := least + small(1)
	if len(a.states) > 12 {
		least, most = least/2, 1
	}
	var lists [][]tree
	for level, n := [][]tree{{}}, 0; n <= most; n++ {
		if n >= least {
			lists = append(lists, level...)
		}
		var longer [][]tree
		for _, list := range level[:len(level)*min(most-n, 1)] {
			for _, kid := range a.states {
				longer = append(longer, append(slices.Clone(list), kid))
			}
		}
		level = longer
	}
	kids, also, subsets := Field("Kids", List(least, most, a.Universe)), Field("Also", Subset(1, 2, 7, 8)), [][]int{{7}, {8}, {7, 8}}
	for i := range len(lists) * len(subsets) {
		if kind == 4 {
			s.states = append(s.states, tree{Kids: lists[i/3], Also: subsets[i%3]})
		} else {
			s.states = append(s.states, tree{Kids: lists[i%len(lists)], Also: subsets[i/len(lists)]})
		}
	}
	if s.Universe = Record[tree](also, kids); kind == 4 {
		s.Universe = Record[tree](kids, also)
	}
	return s
}

func TestAnyUniverseIsWalkedWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t, 3)
		var want, got []string
		for _, state := range s.states {
			want = append(want, string(encode(&state)))
		}
		note := func(state tree) bool { got = append(got, string(encode(&state))); return false }
		q := question[tree]{predicate[tree]{"oracle", note}, []predicate[tree]{{"judge", func(state tree) bool { return len(fmt.Sprint(state))%3 == 0 }}}}
		alone, failure := q.walk(t.Context(), &schedule{workers: 1}, s.Universe)
		if failure != nil || !slices.Equal(got, want) || s.Size() != uint64(len(want)) {
			t.Fatalf("%v; by formula %d\ngot  %v\nwant %v", failure, s.Size(), got, want)
		}
		q.oracle.accept = func(tree) bool { return false }
		if shared, _ := q.walk(t.Context(), &schedule{workers: 4}, s.Universe); fmt.Sprint(shared) != fmt.Sprint(alone) {
			t.Fatalf("one worker found %v, and four %v", alone, shared)
		}
	})
}
