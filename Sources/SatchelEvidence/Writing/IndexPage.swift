import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelHTML

/// The parts of `index.html` that stand before and after the reports.
struct IndexPage {
  let depotName: String
  let key: PublicKey
  let checkpoint: Checkpoint
  let made: Timestamp
  let reportCount: Int

  var opening: HTML {
    """
    <!DOCTYPE html>
    <html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="script-src 'none'; object-src 'none'; base-uri 'none'">
    <title>Evidence from \(depotName)</title>
    <style>
    body { font: 11pt/1.45 system-ui, sans-serif; color: #111; max-width: 50rem; margin: 2rem auto; padding: 0 1rem; }
    h1 { font-size: 1.6em; } h2 { font-size: 1.3em; border-top: 2px solid; padding-top: .7em; margin-top: 2em; }
    h3 { font-size: 1.1em; margin: 1.3em 0 .4em; } h4 { margin: 0 0 .3em; } h2, h3, h4 { break-after: avoid; }
    table { border-collapse: collapse; width: 100%; } tr, figure { break-inside: avoid; }
    th, td { text-align: left; vertical-align: top; padding: .2em .6em .2em 0; border-bottom: 1px solid #ccc; }
    th { width: 32%; font-weight: 600; } td, th, figcaption, h1, h2 { overflow-wrap: anywhere; }
    td, .text { white-space: pre-wrap; unicode-bidi: plaintext; } code { font-size: .85em; }
    .claim { border: 2px solid; padding: 0 1em; margin: 1em 0; }
    .operation { border-left: 4px solid #999; padding-left: 1em; margin: 1em 0; }
    figure { display: inline-block; vertical-align: top; width: 46%; margin: .5em 2% .5em 0; }
    img { max-width: 100%; max-height: 20rem; } figcaption { font-size: .9em; }
    .mark { font-weight: 700; border: 1px solid; padding: 0 .3em; }
    @media print { body { margin: 0; max-width: none; } section + section { break-before: page; } a { color: inherit; } }
    </style></head><body>
    <h1>Evidence from <bdi>\(depotName)</bdi></h1>
    <table>
    <tr><th>Holds</th><td>\(reportCount.counted("report"))</td></tr>
    <tr><th>Made</th><td>\(made.readable), by the depot's clock</td></tr>
    <tr><th>The depot's fingerprint</th><td><code>\(key.fingerprint)</code></td></tr>
    <tr><th>The depot's ledger</th><td>\(checkpoint.length.counted("entry", plural: "entries")), with the root <code>\(checkpoint.root)</code></td></tr>
    </table>
    <div class="claim">
    <p><strong>This page is only a view.</strong> Before you rely on it, get the fingerprint from the depot itself,
    and check the package against it: see <a href="verify.txt">verify.txt</a>, or run <code>satchel verify</code>.</p>
    <p>\(EvidenceClaim.proves) \(EvidenceClaim.signedByDepot)</p>
    <p>\(EvidenceClaim.doesNotProve)</p>
    </div>

    """
  }

  var closing: HTML { "</body></html>\n" }
}
