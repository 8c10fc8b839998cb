package cache

import (
	"slices"
	"strings"
)

const wordBytes = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"

// classes maps each byte of wordBytes to a number from 1 up. Any other byte maps to 0, and ends a word.
var classes = func() (table [256]uint8) {
	for i := range len(wordBytes) {
		table[wordBytes[i]] = uint8(i + 1)
	}
	return table
}()

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return !strings.ContainsRune(wordBytes, r) })
}

// A dictionary is a finite automaton that finds whole words in a text. Key uses it to find the names of
// environment variables. It costs one table look-up per byte, however many words it has.
type dictionary struct {
	// next has a row for each state, and in it a column for each class.
	next []uint32
	// found maps each word to the state that is reached only just after that whole word.
	found map[string]uint32
}

// A state is represented by the index in next at which its row starts.
const (
	rowSize   = uint32(len(wordBytes) + 1)
	between   = 0 * rowSize // not in a word
	otherWord = 1 * rowSize // in a word that is not in the dictionary
)

// newDictionary returns a dictionary of the words that occur in names.
func newDictionary(names []string) *dictionary {
	d := &dictionary{found: map[string]uint32{}}
	blank := slices.Repeat([]uint32{otherWord}, int(rowSize))
	blank[0] = between
	d.add(blank)
	d.add(blank)
	ends := map[string]uint32{}
	for _, name := range names {
		for _, word := range wordsOf(name) {
			state := between
			for i := range len(word) {
				edge := state + uint32(classes[word[i]])
				if d.next[edge] == otherWord {
					added := d.add(blank)
					d.next[edge] = added
				}
				state = d.next[edge]
			}
			ends[word] = state
		}
	}
	for word, end := range ends {
		d.found[word] = d.add(d.next[between:rowSize])
		d.next[end] = d.found[word]
	}
	return d
}

func (d *dictionary) add(row []uint32) (state uint32) {
	d.next = append(d.next, row...)
	return uint32(len(d.next)) - rowSize
}

// A scanner remembers which words of its dictionary were in the texts it read.
type scanner struct {
	*dictionary
	state   uint32
	visited []bool
}

func (d *dictionary) scanner() *scanner {
	return &scanner{dictionary: d, visited: make([]bool, len(d.next)/int(rowSize))}
}

// scan reads the next part of a text.
func (s *scanner) scan(part []byte) {
	state, next, visited := s.state, s.next, s.visited
	for _, b := range part {
		state = next[state+uint32(classes[b])]
		visited[state/rowSize] = true
	}
	s.state = state
}

// end ends a text, and so its last word.
func (s *scanner) end() { s.scan([]byte{'\n'}) }

func (s *scanner) merge(other *scanner) {
	for i, visited := range other.visited {
		s.visited[i] = s.visited[i] || visited
	}
}

// has reports whether name occurred. For a name of several words, such as "a.b", it is enough that each
// word occurred somewhere: a false yes only costs a cache miss.
func (s *scanner) has(name string) bool {
	return !slices.ContainsFunc(wordsOf(name), func(word string) bool { return !s.visited[s.found[word]/rowSize] })
}
