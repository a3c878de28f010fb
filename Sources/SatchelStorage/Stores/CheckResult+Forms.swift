import SatchelCore
import SatchelCrypto

extension CheckResult {
  package mutating func checkHashes(of catalog: FormCatalog) {
    for form in catalog.entries.map(\.form) where Digest(of: form.text) != form.hash {
      fault("form \(form.name)", "it does not match its hash")
    }
  }
}
