import SatchelCore

/// One request, from its head to its answer.
final class Exchange {
  private let service: any Service
  private var request: Request
  private var admission: Admission
  private var size = 0

  init(_ request: Request, service: any Service, port: Int) {
    self.request = request
    self.service = service
    admission = service.admit(request, port: port)
    refuseIfTooLarge(request.announcedSize)
  }

  /// The answer, if it is to be sent without reading the body.
  var earlyResponse: Response? {
    guard case .answered(let response) = admission else { return nil }
    let isWorthDraining =
      service.limits.drainBytes > 0 && request.announcedSize <= service.limits.drainBytes
      && request.headers["expect"] == nil
    return isWorthDraining ? nil : response
  }

  /// Returns false if the connection should be dropped.
  func receive(_ piece: UnsafeRawBufferPointer) -> Bool {
    size += piece.count
    refuseIfTooLarge(size)
    guard case .admitted(_, let spool) = admission else { return size <= service.limits.drainBytes }
    do { try spool.append(piece) } catch { refuse(error) }
    return true
  }

  func finish() -> Response {
    switch admission {
    case .answered(let response): return response
    case .admitted(_, let spool):
      do { try request.receive(spool.finish()) } catch {
        return service.refuse(request, because: SatchelError(error))
      }
      return service.respond(to: request)
    }
  }

  private func refuseIfTooLarge(_ size: Int) {
    guard case .admitted(let limit, _) = admission, size > limit else { return }
    refuse(
      SatchelError(
        .limitExceeded, tr("That is more than the \(limit.asByteSize) that can be sent here."),
        hint: tr("Send less at a time.")))
  }

  private func refuse(_ error: any Error) {
    admission = .answered(service.refuse(request, because: SatchelError(error)))
  }
}
