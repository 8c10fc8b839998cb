package tamper

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/forge/document"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
)

// top returns the folder within an archive that holds all its files, with a slash, or "".
func (s *Original) top() string {
	top := s.Files[0].Name[:strings.LastIndexByte(s.Files[0].Name, '/')+1]
	for slices.ContainsFunc(s.Files, func(f *File) bool { return !strings.HasPrefix(f.Name, top) }) || s.Form != fileset.Archive && top != "" {
		top = top[:strings.LastIndexByte(top[:len(top)-1], '/')+1]
	}
	return top
}

// named returns the file that a string is the path of, or nil.
func (s *Original) named(text string) *File {
	for _, f := range s.Files {
		if s.Form != fileset.File && text != "" && (f.Name == text || strings.HasSuffix(f.Name, "/"+text)) {
			return f
		}
	}
	return nil
}

func (f *File) changes(class *Class, what string, change func(*fileset.FileSet)) *Tamper {
	return &Tamper{Class: class, File: f, What: what, change: change, touches: []string{f.Name}}
}

func (f *File) fileWeakenings() (all []*Tamper) {
	all = append(all, f.Replace(Hollow, "it is empty", ""))
	switch f.Format {
	case document.CSV:
		all = append(all, f.Edit(Hollow, nil, "only its header is left", document.Splice{Start: f.Header.End, End: f.Root.End}))
	case document.JSON, document.Lines, document.YAML, document.JWS, document.DSSE:
		for _, text := range []string{"null", "{}", "[]"} {
			if strings.TrimSpace(string(f.Text)) != text {
				all = append(all, f.Replace(Hollow, "it is "+text, text+f.Newline))
			}
		}
	}
	// Only JSON is truncated: truncated YAML or CSV may still be valid, with fewer entries.
	if f.Format == document.JSON || f.Format == document.Lines {
		last := f.Root
		if f.Format == document.Lines {
			last = last.Children[len(last.Children)-1]
		}
		if last.Kind >= document.String {
			all = append(all, f.Edit(Truncate, nil, "it is cut short", document.Splice{Start: (last.Start + last.End + 1) / 2, End: len(f.Text)}))
		}
	}
	if f.Original.Form == fileset.File {
		return all
	}
	remove := func(s *fileset.FileSet) { s.Remove(f.Name) }
	all = append(all, f.changes(Remove, "it is removed", remove), f.changes(WrongKind, "a folder takes its place", func(s *fileset.FileSet) {
		e := s.Entry(f.Name)
		e.Kind, e.Text = fileset.Directory, nil
		s.Add(f.Name+"/forged", nil)
	}))
	if rows := f.rows(); len(rows) > 0 {
		t := f.changes(Remove, "it is removed, with the entry that pins it", remove)
		t.splices, all = rows, append(all, t)
	}
	return all
}

// rows returns the splices that remove the entries holding this file's digest, one for each file that has
// such an entry.
func (f *File) rows() (rows []splice) {
	for _, holder := range f.Original.Files {
		for _, s := range f.Original.Seals {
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

// Displacements returns the tampers that substitute something for a file: a link, another file, or a
// second archive member of the same name.
func (f *File) Displacements() (all []*Tamper) {
	s := f.Original
	if s.Form == fileset.File {
		return nil
	}
	all = append(all, f.changes(Link, "it is a link to the same bytes, outside", func(s *fileset.FileSet) { s.Entry(f.Name).Kind = fileset.Link }))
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
	if s.Form != fileset.Archive {
		return all
	}
	// Put the false member first, so that only a reader which takes the first match is misled.
	before := func(class *Class, what, name string) {
		all = append(all, f.changes(class, what, func(s *fileset.FileSet) {
			s.Entries = slices.Insert(s.Entries, 0, fileset.Entry{Name: name, Text: []byte("forged\n")})
		}))
	}
	before(RepeatEntry, "a false member of the same name comes first", f.Name)
	before(PathAlias, "a false member comes first, as x/../ and its name", "x/../"+f.Name)
	before(PathAlias, "a false member comes first, with ./ before its name", "./"+f.Name)
	return all
}

// Misdirections returns the tampers that respell a string which is the path of one of the input's files,
// or point it outside.
func (f *File) Misdirections(n *document.Node) (all []*Tamper) {
	target := f.Original.named(n.Value)
	if n.Kind != document.String || target == nil {
		return nil
	}
	for _, alias := range []string{"./" + n.Value, "x/../" + n.Value, ".//" + n.Value, `.\` + n.Value} {
		all = append(all, f.Set(PathAlias, n, document.Quote(alias)))
	}
	if outside := *f.Original.FileSet.Entry(target.Name); f.Original.Form == fileset.Folder {
		outside.Kind, outside.Name = fileset.Outside, "\x00outside"
		t := f.Set(Escape, n, document.Quote("../"+outside.OutsidePath()))
		t.change, all = func(s *fileset.FileSet) { s.Entries = append(s.Entries, outside) }, append(all, t)
	}
	return all
}

// PlainSmuggle is the What of the tamper that adds an ordinary unlisted file.
const PlainSmuggle = "forged.txt is added"

// inflated is the size of a member that is all zeros.
const inflated = 64 << 20

// Additions returns the ways of adding a file that nothing lists, and of damaging an archive as a whole.
func (s *Original) Additions() (all []*Tamper) {
	add := func(class *Class, what, name string, content func() []byte) {
		if s.Form != fileset.File && s.Entry(name) == nil {
			all = append(all, &Tamper{Class: class, What: what, touches: []string{name}, change: func(s *fileset.FileSet) { s.Add(name, content()) }})
		}
	}
	forged, top := func() []byte { return []byte("forged\n") }, s.top()
	// Also add a nested file with the manifest's name: a careless verifier skips that name in every
	// folder.
	manifest := s.Files[0].Name
	if len(s.Seals) > 0 {
		manifest = s.Seals[0].File
	}
	for _, name := range []string{"forged.txt", ".forged", "forged/forged.txt", "forged/" + path.Base(manifest)} {
		add(Smuggle, name+" is added", top+name, forged)
	}
	if s.Form == fileset.Archive {
		if top != "" && top != "./" {
			add(Smuggle, "a file is added beside the top folder", "forged.txt", forged)
		}
		add(PathAlias, "a member's name has a backslash", top+`forged\forged.txt`, forged)
		add(Escape, "a member climbs out with ../", fileset.Escaping+"escaped", forged)
		add(Escape, "a member has an absolute path", fileset.Rooted+"escaped", forged)
		damage := func(class *Class, what string, damage fileset.Damage) {
			all = append(all, &Tamper{Class: class, What: what, touches: []string{""}, change: func(s *fileset.FileSet) { s.Damage = damage }})
		}
		damage(Hollow, "the archive has no bytes", fileset.Emptied)
		damage(Truncate, "the archive is cut short", fileset.Cut)
		damage(Trailing, "a second archive follows its end", fileset.Doubled)
		all = append(all, &Tamper{Class: WrongKind, What: "a member is a named pipe", change: func(s *fileset.FileSet) {
			s.Entries = append(s.Entries, fileset.Entry{Name: top + "pipe", Kind: fileset.Pipe})
		}})
		add(Inflate, "a member of 64 MiB of zeros is added", top+"zeros", func() []byte { return make([]byte, inflated) })
	}
	return all
}
