//go:build chromium

package report

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A tab shows a report in Chromium. It fails the test if the page logs anything, such as a breach of its
// content security policy, or requests another URL.
type tab struct {
	testing.TB
	ctx context.Context
	url string
}

// newBrowser starts one browser for all the tabs of a test, since starting it is slow.
func newBrowser(t testing.TB) context.Context {
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath("chromium"), chromedp.WindowSize(1280, 900), chromedp.WSURLReadTimeout(2 * time.Minute)}
	for _, flag := range strings.Fields("headless no-sandbox no-first-run disable-gpu disable-dev-shm-usage disable-background-networking disable-component-update disable-sync") {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return ctx
}

func openReport(t testing.TB, browser context.Context, d *Document, hash string) *tab {
	t.Helper()
	return openPage(t, browser, written(t, "html", d), hash)
}

func openPage(t testing.TB, browser context.Context, text, hash string) *tab {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, closeTab := chromedp.NewContext(browser)
	ctx, cancel := context.WithTimeout(ctx, 4*time.Minute)
	b := &tab{t, ctx, (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()}
	var watchers sync.WaitGroup
	t.Cleanup(func() { closeTab(); cancel(); watchers.Wait() })
	b.do()
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	watchers.Go(func() {
		for message, err := range messages {
			if err == nil {
				t.Errorf("the page logged %s", message)
				cancel()
			}
		}
	})
	watchers.Go(func() {
		for event, err := range requests {
			if err == nil && event.Request.URL != b.url && !strings.HasPrefix(event.Request.URL, "data:") {
				t.Errorf("the page asked for %s", event.Request.URL)
			}
		}
	})
	b.do(chromedp.Navigate(b.url + hash))
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b *tab) click(selector string) {
	b.Helper()
	b.until(fmt.Sprintf("(node => node && (node.scrollIntoView({block: 'center'}), 'found'))(document.querySelector(%q))", selector), "found")
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// press sends a key and its text as one event, as a keyboard does. Sent separately, the text would be
// typed even if the page handled the key.
func (b *tab) press(keys string) {
	b.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		events[0].Text = events[1].Text
		for _, event := range []*input.DispatchKeyEventParams{events[0], events[len(events)-1]} {
			if _, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, *event); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func (b *tab) eval(expression string) string {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return value
}

// until waits for an expression's value to contain each of the texts.
func (b *tab) until(expression string, texts ...string) {
	b.Helper()
	for _, text := range texts {
		for start := time.Now(); !strings.Contains(b.eval(expression), text); time.Sleep(50 * time.Millisecond) {
			if time.Since(start) > 20*time.Second {
				b.Fatalf("%s lacks %q:\n%.3000s", expression, text, b.eval(expression))
			}
		}
	}
}

func (b *tab) shows(selector string, texts ...string) {
	b.Helper()
	b.until(fmt.Sprintf("[...document.querySelectorAll(%q)].map(node => node.innerText).join('')", selector), texts...)
}

func (b *tab) has(n int, selector string) {
	b.Helper()
	b.until(fmt.Sprintf("`(${document.querySelectorAll(%q).length})`", selector), fmt.Sprintf("(%d)", n))
}

// everyView returns the text of each tab's view.
func (b *tab) everyView() string {
	b.Helper()
	return b.eval(`[...document.querySelectorAll('.tabs a')].map(tab => { tab.click(); dispatchEvent(new Event('hashchange')); return document.body.innerText }).join('\n')`)
}
