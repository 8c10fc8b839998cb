package review

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/naysay/naysay/internal/files/atomicfile"
	"github.com/naysay/naysay/internal/files/textfile"
)

// Folder is where a project keeps its ledger.
const Folder = ".naysay"

// The head file has the number of entries and the last one's hash, since a chain that is cut short is still a chain.
const ledgerFile, headFile, headFormat = "review.jsonl", "review.head", ledgerFormat + " %d %s\n"

// A Ledger is an append-only file of entries. Any number of processes may use it at once.
type Ledger struct {
	chain
	dir string
	// size is the bytes that have been read into the chain. unended is set if they lack a last line end.
	size    int64
	unended bool
	// Warnings say what was found amiss, but does not stop its use.
	Warnings []string
}

// Open reads the ledger of the project at root, which need not have one yet. Messages call the root shown.
func Open(root, shown string) (*Ledger, error) {
	l := &Ledger{chain: chain{Book: newBook(), name: filepath.ToSlash(filepath.Join(shown, Folder, ledgerFile))}, dir: filepath.Join(root, Folder)}
	file, err := l.lock(os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return l, l.checkHead(nil)
	}
	if err == nil {
		defer file.Close()
		_, err = l.catchUp(file)
	}
	return l, err
}

// lock refuses links: a checkout could otherwise have naysay append to any file of the user's.
func (l *Ledger) lock(mode int) (*lockedfile.File, error) {
	for _, name := range []string{"", ledgerFile, headFile} {
		if info, err := os.Lstat(filepath.Join(l.dir, name)); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			return nil, fmt.Errorf("%s is a link or a special file", filepath.Join(filepath.Dir(l.name), name))
		}
	}
	return lockedfile.OpenFile(filepath.Join(l.dir, ledgerFile), mode, 0o644)
}

// catchUp reads what has been appended since it was last called.
func (l *Ledger) catchUp(file *lockedfile.File) (torn []byte, err error) {
	text, err := io.ReadAll(io.NewSectionReader(file, l.size, 1<<62))
	if err == nil {
		torn, err = l.read(text)
	}
	if whole := text[:len(text)-len(torn)]; len(whole) > 0 {
		l.size, l.unended = l.size+int64(len(whole)), len(l.hashes) > 0 && !bytes.HasSuffix(whole, []byte("\n"))
	}
	if err == nil {
		err = l.checkHead(torn)
	}
	return torn, err
}

// checkHead allows a head that is behind, since it is written second.
func (l *Ledger) checkHead(torn []byte) error {
	l.Warnings = nil
	if torn != nil {
		l.Warnings = []string{fmt.Sprintf("%s:%d: a write was cut short; what it had not finished does not count", l.name, len(l.hashes)+1)}
	}
	text, err := os.ReadFile(filepath.Join(l.dir, headFile))
	if errors.Is(err, fs.ErrNotExist) {
		if len(l.hashes) > 0 {
			l.Warnings = append(l.Warnings, headFile+" is missing, so entries could be gone from the end of "+l.name)
		}
		return nil
	}
	var entries int
	var hash string
	_, _ = fmt.Sscanf(string(textfile.Decode(text)), headFormat, &entries, &hash)
	switch {
	case entries < 1:
		return l.edited("%s cannot be read: %v", headFile, cmp.Or(err, errors.New("it is not as naysay wrote it")))
	case entries > len(l.hashes)+min(len(torn), 1):
		return l.edited("the ledger has been cut short: %s says that it had %d entries", headFile, entries)
	case entries > len(l.hashes):
		// A disk that loses power may keep the head, and not all of the last entry.
		l.Warnings[0] += "; it had been whole, so restore it from git if you can"
	case l.hashes[entries-1] != hash:
		return l.edited("the ledger is not the one that %s names", headFile)
	}
	return nil
}

// A pen adds entries to the book, and to what will be written.
type pen struct {
	*Book
	chain *chain
	text  []byte
	err   error
}

func (p *pen) add(e entry) {
	if len(p.chain.hashes) == 0 && e.Format == "" {
		p.add(entry{Format: ledgerFormat})
	}
	line, err := p.chain.add(e)
	p.text, p.err = append(p.text, line...), cmp.Or(p.err, err)
}

// update calls write with the latest book, while no other process can change that.
// After an error from the disk, the ledger must be opened again.
func (l *Ledger) update(write func(*pen)) error {
	_ = os.Mkdir(l.dir, 0o755) // if that fails, so does the lock
	file, err := l.lock(os.O_RDWR | os.O_CREATE)
	if err != nil {
		return err
	}
	defer file.Close()
	torn, err := l.catchUp(file)
	if err != nil {
		return err
	}
	p := &pen{Book: l.Book, chain: &l.chain}
	if l.unended {
		p.text = []byte("\n")
	}
	// The torn bytes are written over, by an entry that holds them and so is longer.
	if torn != nil {
		p.add(entry{Torn: string(torn)})
	}
	if write(p); p.err != nil || len(p.text) <= 1 {
		return p.err
	}
	if _, err = file.WriteAt(p.text, l.size); err == nil {
		l.size, l.unended, err = l.size+int64(len(p.text)), false, file.Sync()
	}
	if err == nil {
		err = atomicfile.Write(filepath.Join(l.dir, headFile), fmt.Appendf(nil, headFormat, len(l.hashes), l.head()))
	}
	return err
}
