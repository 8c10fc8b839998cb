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

// Files are all that naysay writes there.
var Files = []string{ledgerFile, headFile}

// The head file records the number of entries and the last one's hash. The hash chain alone would not
// reveal that lines were removed from the end.
const ledgerFile, headFile, headFormat = "review.jsonl", "review.head", ledgerFormat + " %d %s\n"

// A Ledger is an append-only file of entries. Any number of processes may use it at once.
type Ledger struct {
	chain
	dir string
	// size is how many bytes of the file have been read. noFinalNewline is set if they do not end in a
	// newline.
	size           int64
	noFinalNewline bool
	// Warnings describe problems that do not prevent using the ledger.
	Warnings []string
}

// Open reads the ledger of the project at root, which need not have one yet. shown is how messages refer
// to root.
func Open(root, shown string) (*Ledger, error) {
	l := &Ledger{chain: chain{State: newState(), name: filepath.ToSlash(filepath.Join(shown, Folder, ledgerFile))}, dir: filepath.Join(root, Folder)}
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

// lock opens and locks the ledger file. It refuses links, with which a malicious checkout could make
// naysay append to any of the user's files.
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
		l.size, l.noFinalNewline = l.size+int64(len(whole)), len(l.hashes) > 0 && !bytes.HasSuffix(whole, []byte("\n"))
	}
	if err == nil {
		err = l.checkHead(torn)
	}
	return torn, err
}

// checkHead compares the ledger with the head file. The head may be behind, since it is written after the
// ledger.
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
		// After a power loss, the head may have reached the disk while part of the last entry did not.
		l.Warnings[0] += "; it had been whole, so restore it from git if you can"
	case l.hashes[entries-1] != hash:
		return l.edited("the ledger is not the one that %s names", headFile)
	}
	return nil
}

// A transaction collects the entries of one update. It applies each to the state at once, and buffers its
// line for writing.
type transaction struct {
	*State
	chain *chain
	text  []byte
	err   error
}

func (tx *transaction) add(e entry) {
	if len(tx.chain.hashes) == 0 && e.Format == "" {
		tx.add(entry{Format: ledgerFormat})
	}
	line, err := tx.chain.add(e)
	tx.text, tx.err = append(tx.text, line...), cmp.Or(tx.err, err)
}

// update locks the ledger, reads any new entries, calls write, and appends what that added. After a disk
// error, the ledger must be opened again.
func (l *Ledger) update(write func(*transaction)) error {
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
	tx := &transaction{State: l.State, chain: &l.chain}
	if l.noFinalNewline {
		tx.text = []byte("\n")
	}
	// Overwrite a partial last line with an entry that quotes it. That entry is longer, so nothing of the
	// partial line remains.
	if torn != nil {
		tx.add(entry{Torn: string(torn)})
	}
	if write(tx); tx.err != nil || len(tx.text) <= 1 {
		return tx.err
	}
	if _, err = file.WriteAt(tx.text, l.size); err == nil {
		l.size, l.noFinalNewline, err = l.size+int64(len(tx.text)), false, file.Sync()
	}
	if err == nil {
		err = atomicfile.Write(filepath.Join(l.dir, headFile), fmt.Appendf(nil, headFormat, len(l.hashes), l.head()))
	}
	return err
}
