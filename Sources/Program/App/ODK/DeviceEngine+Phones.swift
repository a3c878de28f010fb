import SatchelDevice
import SatchelPlatform

// Wiring only.

extension DeviceEngine {
  var formOffers: FormOffers {
    FormOffers(forms: forms, assignments: assignments, entities: entities)
  }

  package func collector(person: String? = nil) throws -> Collector {
    try Collector(
      submissions: submissions, spools: phoneSpools, scratch: scratch, person: person, environment)
  }

  package func formPutter(phones: [Path]) throws -> FormPutter {
    try FormPutter(formOffers, phones: phones, spools: phoneSpools, environment)
  }

  /// - Parameter address: By default, where phones were last served.
  package func setUpPhone(of name: String, at address: String? = nil) throws -> PhoneSetup {
    try PhoneSetup(adding: name, to: phones, project: enrolment.invite.depotName, at: address)
  }
}
