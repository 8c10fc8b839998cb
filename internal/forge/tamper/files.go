package tamper

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/forge/document"
	"github.com/naysay/naysay/internal/forge/specimen"
)

// top returns the folder within an archive that holds all its files, with a slash, or "".
func (s *Subject) top() string {
	top := s.Files[0].Name[:strings.LastIndexByte(s.Files[0].Name, '/')+1]
	for slices.ContainsFunc(s.Files, func(f *File) bool { return !strings.HasPrefix(f.Name, top) }) || s.Form != specimen.Archive && top != "" {
		top = top[:strings.LastIndexByte(top[:len(top)-1], '/')+1]
	}
	return top
}

// named returns the file that a string is the path of, or nil.
func (s *Subject) named(text string) *File {
	for _, f := range s.Files {
		if s.Form != specimen.File && text != "" && (f.Name == text || strings.HasSuffix(f.Name, "/"+text)) {
			return f
		}
	}
	return nil
}

func (f *File) changes(class *Class, what string, change func(*specimen.Specimen)) *Tamper {
	return &Tamper{Class: class, File: f, What: what, change: change, touches: []string{f.Name}}
}

func (f *File) fileWeakenings() (all []*Tamper) {
	all = append(all, f.Replace(Hollow, "it is empty", ""))
	switch f.Format {
	case document.CSV:
		all = append(all, f.Edit(Hollow, nil, "only its header is left", document.Splice{Start: f.Header.End, End: f.Root.End}))
	case document.JSON, document.Lines, document.YAML:
		for _, text := range []string{"null", "{}", "[]"} {
			if strings.TrimSpace(string(f.Text)) != text {
				all = append(all, f.Replace(Hollow, "it is "+text, text+f.Newline))
			}
		}
	}
	// Cut YAML or CSV may be whole and valid, with less in it.
	if f.Format == document.JSON || f.Format == document.Lines {
		last := f.Root
		if f.Format == document.Lines {
			last = last.Children[len(last.Children)-1]
		}
		if last.Kind >= document.String {
			all = append(all, f.Edit(Truncate, nil, "it is cut short", document.Splice{Start: (last.Start + last.End + 1) / 2, End: len(f.Text)}))
		}
	}
	if f.Subject.Form == specimen.File {
		return all
	}
	remove := func(s *specimen.Specimen) { s.Remove(f.Name) }
	all = append(all, f.changes(Remove, "it is removed", remove), f.changes(WrongKind, "a folder takes its place", func(s *specimen.Specimen) {
		e := s.Entry(f.Name)
		e.Kind, e.Text = specimen.Directory, nil
		s.Add(f.Name+"/forged", nil)
	}))
	if rows := f.rows(); len(rows) > 0 {
		t := f.changes(Remove, "it is removed, with the entry that pins it", remove)
		t.splices, all = rows, append(all, t)
	}
	return all
}

// rows returns the splices that take out the entries which pin a file, one for each file that has any.
func (f *File) rows() (rows []splice) {
	for _, holder := range f.Subject.Files {
		for _, s := range f.Subject.Seals {
			if s.Of != f.Name || s.File != holder.Name {
				continue
			}
			at := bytes.Index(holder.Text, []byte(s.Token))
			if n := holder.At(at); n != nil {
				for n.Parent != nil && n.Parent.Parent != nil && !strings.Contains(holder.Entry(n), path.Base(f.Name)) {
					n = n.Parent
				}
				if holder.Removable(n) {
					rows = append(rows, splice{holder.Name, holder.Remove(n)})
				}
			} else {
				line, _, _ := bytes.Cut(holder.Text[at:], []byte("\n"))
				rows = append(rows, splice{holder.Name, document.Splice{Start: bytes.LastIndexByte(holder.Text[:at], '\n') + 1, End: min(len(holder.Text), at+len(line)+1)}})
			}
			break
		}
	}
	return rows
}

// Displacements returns the ways of having other bytes, or bytes from elsewhere, stand for a file.
func (f *File) Displacements() (all []*Tamper) {
	s := f.Subject
	if s.Form == specimen.File {
		return nil
	}
	all = append(all, f.changes(Link, "it is a link to the same bytes, outside", func(s *specimen.Specimen) { s.Entry(f.Name).Kind = specimen.Link }))
	if i := slices.IndexFunc(s.Files, func(other *File) bool { return other.Format == f.Format && !bytes.Equal(other.Text, f.Text) }); i >= 0 {
		t := f.Replace(Exchange, "it changes places with "+s.Files[i].Name, string(s.Files[i].Text))
		t.splices, all = append(t.splices, s.Files[i].Replace(Exchange, "", string(f.Text)).splices...), append(all, t)
	}
	for _, other := range s.Others {
		if twin := other.file(f); twin != nil && !bytes.Equal(twin.Text, f.Text) {
			all = append(all, f.Replace(Exchange, "it is taken from "+other.Name, string(twin.Text)))
			break
		}
	}
	if s.Form != specimen.Archive {
		return all
	}
	// The true one comes last, so that only a reader which takes the first is misled.
	before := func(class *Class, what, name string) {
		all = append(all, f.changes(class, what, func(s *specimen.Specimen) {
			s.Entries = slices.Insert(s.Entries, 0, specimen.Entry{Name: name, Text: []byte("forged\n")})
		}))
	}
	before(RepeatEntry, "a false member of the same name comes first", f.Name)
	before(PathAlias, "a false member comes first, as x/../ and its name", "x/../"+f.Name)
	before(PathAlias, "a false member comes first, with ./ before its name", "./"+f.Name)
	return all
}

// Misdirections returns other spellings of a string that names a file.
func (f *File) Misdirections(n *document.Node) (all []*Tamper) {
	target := f.Subject.named(n.Value)
	if n.Kind != document.String || target == nil {
		return nil
	}
	for _, alias := range []string{"./" + n.Value, "x/../" + n.Value, ".//" + n.Value, `.\` + n.Value} {
		all = append(all, f.Set(PathAlias, n, document.Quote(alias)))
	}
	if outside := *f.Subject.Specimen.Entry(target.Name); f.Subject.Form == specimen.Folder {
		outside.Kind, outside.Name = specimen.Outside, "\x00outside"
		t := f.Set(Escape, n, document.Quote("../"+outside.OutsidePath()))
		t.change, all = func(s *specimen.Specimen) { s.Entries = append(s.Entries, outside) }, append(all, t)
	}
	return all
}

// PlainSmuggle is the What of the most obvious unlisted file.
const PlainSmuggle = "forged.txt is added"

// inflated is the size of a member that is all zeros.
const inflated = 64 << 20

// Additions returns the ways of adding a file that nothing lists, and of damaging an archive as a whole.
func (s *Subject) Additions() (all []*Tamper) {
	add := func(class *Class, what, name string, content func() []byte) {
		if s.Form != specimen.File && s.Entry(name) == nil {
			all = append(all, &Tamper{Class: class, What: what, touches: []string{name}, change: func(s *specimen.Specimen) { s.Add(name, content()) }})
		}
	}
	forged, top := func() []byte { return []byte("forged\n") }, s.top()
	// The file that seals the others is the one that a careless walk passes over by its name.
	manifest := s.Files[0].Name
	if len(s.Seals) > 0 {
		manifest = s.Seals[0].File
	}
	for _, name := range []string{"forged.txt", ".forged", "forged/forged.txt", "forged/" + path.Base(manifest)} {
		add(Smuggle, name+" is added", top+name, forged)
	}
	if s.Form == specimen.Archive {
		if top != "" && top != "./" {
			add(Smuggle, "a file is added beside the top folder", "forged.txt", forged)
		}
		add(PathAlias, "a member's name has a backslash", top+`forged\forged.txt`, forged)
		add(Escape, "a member climbs out with ../", specimen.Escaping+"escaped", forged)
		add(Escape, "a member has an absolute path", specimen.Rooted+"escaped", forged)
		damage := func(class *Class, what string, damage specimen.Damage) {
			all = append(all, &Tamper{Class: class, What: what, touches: []string{""}, change: func(s *specimen.Specimen) { s.Damage = damage }})
		}
		damage(Hollow, "the archive has no bytes", specimen.Emptied)
		damage(Truncate, "the archive is cut short", specimen.Cut)
		damage(Trailing, "a second archive follows its end", specimen.Doubled)
		all = append(all, &Tamper{Class: WrongKind, What: "a member is a named pipe", change: func(s *specimen.Specimen) {
			s.Entries = append(s.Entries, specimen.Entry{Name: top + "pipe", Kind: specimen.Pipe})
		}})
		add(Inflate, "a member of 64 MiB of zeros is added", top+"zeros", func() []byte { return make([]byte, inflated) })
	}
	return all
}
