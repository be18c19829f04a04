package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.distribution.browser.Chromium;
import io.catamount.distribution.browser.Window;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The console's three-way merge, run in the browser by itself. */
@SuppressWarnings("NullAway.Init")
@Tag("slow")
class ConsoleMergeIT {
    private static Window window;

    @BeforeAll
    static void load() throws IOException {
        Path module = Path.of(System.getProperty("catamount.root"), "cat-console");
        Path unpacked = module.resolve("target/node_modules/esbuild/bin/esbuild");
        Installation.Outcome script = Installation.run(new ProcessBuilder(
                Files.isExecutable(unpacked) && !isArmLinux() ? unpacked.toString() : "esbuild",
                module.resolve("src/main/console/forms/merge.ts").toString(),
                "--format=iife",
                "--global-name=merging"));
        assertThat(script.status()).as(script.err()).isZero();
        window = Chromium.open(Chromium.Screen.LIGHT);
        window.page.evaluate("() => {" + script.out() + "; Object.assign(window, merging); }");
    }

    /** There the build takes esbuild from the path. */
    private static boolean isArmLinux() {
        return System.getProperty("os.name").equals("Linux")
                && System.getProperty("os.arch").equals("aarch64");
    }

    @AfterAll
    static void close() {
        window.close();
    }

    @Test
    void changesToDifferentFieldsAndItemsAllSurvive() {
        assertThat(window.page.evaluate("""
                () => {
                  let seed = 1;
                  const pick = (count) => (seed = (seed * 48271) % 2147483647) % count;
                  const wrong = [];
                  for (let round = 0; round < 500; round++) {
                    const [base, mine, theirs, expected] = [[], [], [], []];
                    for (let id = pick(7); id > 0; id--) {
                      const item = { name: "n" + id, domain: "d" + id, a: pick(2), b: pick(2) };
                      const [removedBy, myEdit, theirEdit] = [pick(8), pick(2) && { a: 9 }, pick(2) && { b: 9 }];
                      base.push(item);
                      if (removedBy < 2) {
                        [mine, theirs][removedBy].push(item);
                      } else if (removedBy > 2) {
                        mine.push({ ...item, ...myEdit });
                        theirs.push({ ...item, ...theirEdit });
                        expected.push({ ...item, ...myEdit, ...theirEdit });
                      }
                    }
                    for (const [side, name] of [[theirs, "theirs"], [mine, "mine"]].filter(() => pick(2))) {
                      [side, expected].forEach((list) => list.push({ name, domain: name, a: 5, b: 5 }));
                    }
                    const { value, clashed } = merge(base, mine, theirs);
                    if (clashed || JSON.stringify(value) !== JSON.stringify(expected)) {
                      wrong.push(JSON.stringify({ base, mine, theirs, value }));
                    }
                  }
                  return wrong.slice(0, 1);
                }""")).isEqualTo(List.of());
    }

    @Test
    void theirEditIsNeverAppliedToAnItemThatTookTheOldOnesPlace() {
        assertThat(window.page.evaluate("""
                () => [
                  merge([{ domain: "shop", to: ["ops"] }], [{ domain: "search", to: ["ops"] }], [{ domain: "shop", to: ["ops", "dba"] }]),
                  merge([{ type: "URL", pattern: "/old" }], [{ type: "URL", pattern: "/mine" }], [{ type: "URL", pattern: "/theirs" }]),
                  merge([{ kind: "p95", ms: 5, minutes: 3 }], [{ kind: "p95", ms: 20, minutes: 3 }], [{ kind: "p95", ms: 8, minutes: 9 }]),
                ].map((result) => JSON.stringify(result).replaceAll('"', ""))"""))
                .isEqualTo(List.of(
                        "{value:[{domain:shop,to:[ops,dba]},{domain:search,to:[ops]}],clashed:true}",
                        "{value:[{type:URL,pattern:/theirs},{type:URL,pattern:/mine}],clashed:false}",
                        "{value:[{kind:p95,ms:20,minutes:9}],clashed:true}"));
    }

    @Test
    void aClashIsReportedAndNeverMixesTwoKindsOfItem() {
        assertThat(window.page.evaluate("""
                () => [
                  merge({ kind: "ratio", limit: 0.05 }, { kind: "ratio", limit: 0.1 }, { kind: "ms", limit: 0.05 }),
                  merge([{ name: "a", limit: 1 }], [], [{ name: "a", limit: 2 }]),
                  merge({ limit: 1 }, { limit: 2 }, { limit: 3 }),
                ].map((result) => JSON.stringify(result).replaceAll('"', ""))"""))
                .isEqualTo(List.of(
                        "{value:{kind:ratio,limit:0.1},clashed:true}",
                        "{value:[{name:a,limit:2}],clashed:true}",
                        "{value:{limit:2},clashed:true}"));
    }
}
