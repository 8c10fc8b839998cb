package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A pythonProject is what a subject in Python has in place of a module.
type pythonProject struct {
	sdist, sha256 string   // name==version and its archive's hash, unless it is a local folder
	requires      []string // pinned, as they would be in a requirements file
	packages      []string // the folders to mutate
	without       []string // files and folders that no copy has
	slow          []string // the same, under -short
}

var pytestPins = strings.Fields("pytest==9.2.0 iniconfig==2.3.1 packaging==26.4 pluggy==1.7.0 pygments==2.21.1")

// localProject describes a folder by its top-level packages.
func localProject(dir string) (*pythonProject, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	p := &pythonProject{}
	for _, e := range entries {
		if name := e.Name(); name != "test" && name != "tests" && exists(filepath.Join(dir, name, "__init__.py")) {
			p.packages = append(p.packages, name)
		}
	}
	if p.packages == nil {
		return nil, fmt.Errorf("%w: %s has no Python package at its top", errUsage, dir)
	}
	return p, nil
}

func (p *pythonProject) leavesOut(file string, short bool) bool {
	holds := func(top string) bool { return file == top || strings.HasPrefix(file, top+"/") }
	return slices.Contains(strings.Split(file, "/"), "__pycache__") ||
		slices.ContainsFunc(p.without, holds) || short && slices.ContainsFunc(p.slow, holds)
}

// A venv is the folder of a virtual environment.
type venv string

func (v venv) bin(name string) string { return filepath.Join(string(v), "bin", name) }

// env activates v, and clears what would make Python or pytest behave in an unusual way.
func (v venv) env() []string {
	return []string{
		"VIRTUAL_ENV=" + string(v), "PATH=" + v.bin("") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"PYTHONPATH=", "PYTHONSAFEPATH=", "PYTHONOPTIMIZE=", "PYTHONWARNINGS=",
		"PYTHONDONTWRITEBYTECODE=", "PYTHONPYCACHEPREFIX=", "PYTEST_ADDOPTS=", "PYTEST_PLUGINS=",
		"no_proxy=*", // A local proxy would be a way round offlineHook.
	}
}

// offlineHook is a .pth file, which Python runs as it starts. The tests stay
// off the network, but a mutant need not: jsonschema fetches any reference
// that it cannot resolve. The one test that has a server names it 127.0.0.1.
const offlineHook = `import _socket; _socket.getaddrinfo = (lambda real, error: lambda host, *args, **kwargs: ` +
	`real(host, *args, **kwargs) if host == "127.0.0.1" else (_ for _ in ()).throw(error(-2, "bench is offline"))` +
	`)(_socket.getaddrinfo, _socket.gaierror)` + "\n"

// setUp returns the folder of the project's source, and an environment for its tests.
func (p *pythonProject) setUp(ctx context.Context, l *lab) (string, venv, error) {
	if l.dir != "" {
		if l.bench.venv == "" {
			return "", "", fmt.Errorf("%w: a Python folder needs -venv", errUsage)
		}
		dir, err := realPath(l.bench.venv)
		return l.dir, venv(dir), err
	}
	if l.bench.venv != "" {
		return "", "", fmt.Errorf("%w: -venv is for a folder; %s gets its own", errUsage, l.name)
	}
	recipe := sha256.Sum256(fmt.Append(nil, p.sdist, p.sha256, p.requires, offlineHook))
	home := filepath.Join(l.home, fmt.Sprintf("python-%x", recipe[:4]))
	source, v, done := filepath.Join(home, "source"), venv(filepath.Join(home, "venv")), filepath.Join(home, "done")
	if exists(done) {
		return source, v, nil
	}
	l.logf("installing %s", strings.Join(p.requires, " "))
	if err := emptyDir(home); err != nil {
		return "", "", err
	}
	if _, err := output(ctx, home, nil, "python3", "-m", "venv", string(v)); err != nil {
		return "", "", err
	}
	if err := v.pip(ctx, append([]string{"install"}, p.requires...)...); err != nil {
		return "", "", err
	}
	if err := p.download(ctx, v, source); err != nil {
		return "", "", err
	}
	if err := p.seal(ctx, v, source); err != nil {
		return "", "", err
	}
	return source, v, os.WriteFile(done, nil, 0o644)
}

func (v venv) pip(ctx context.Context, args ...string) error {
	_, err := output(ctx, string(v), nil, v.bin("python"), slices.Concat([]string{"-I", "-m", "pip", "--disable-pip-version-check"}, args)...)
	return err
}

// download unpacks the sdist into source. pip checks the hash before it runs the build backend.
func (p *pythonProject) download(ctx context.Context, v venv, source string) error {
	home := filepath.Dir(source)
	pin := filepath.Join(home, "sdist.txt")
	if err := errors.Join(os.WriteFile(pin, fmt.Appendf(nil, "%s --hash=sha256:%s\n", p.sdist, p.sha256), 0o644), emptyDir(source)); err != nil {
		return err
	}
	name, version, _ := strings.Cut(p.sdist, "==")
	if err := v.pip(ctx, "download", "--no-deps", "--no-binary", name, "--dest", home, "--requirement", pin); err != nil {
		return err
	}
	_, err := output(ctx, source, nil, "tar", "-xzf", filepath.Join(home, name+"-"+version+".tar.gz"), "--strip-components=1", "--no-same-owner")
	return err
}

// seal takes v offline, and gives it the project's metadata, which jsonschema's
// tests read. The code is not installed, so that only a copy can be imported.
func (p *pythonProject) seal(ctx context.Context, v venv, source string) error {
	site, err := output(ctx, string(v), nil, v.bin("python"), "-I", "-c", `import sysconfig; print(sysconfig.get_path("purelib"))`)
	if err != nil {
		return err
	}
	metadata, err := os.ReadFile(filepath.Join(source, "PKG-INFO"))
	if err != nil {
		return err
	}
	info := filepath.Join(site, strings.Replace(p.sdist, "==", "-", 1)+".dist-info")
	return errors.Join(emptyDir(info),
		os.WriteFile(filepath.Join(info, "METADATA"), metadata, 0o644),
		os.WriteFile(filepath.Join(site, "bench-offline.pth"), []byte(offlineHook), 0o644))
}
