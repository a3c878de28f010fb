import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.javarosa.core.model.FormDef;
import org.javarosa.core.model.instance.InstanceInitializationFactory;
import org.javarosa.core.model.instance.TreeElement;
import org.javarosa.core.reference.PrefixedRootFactory;
import org.javarosa.core.reference.Reference;
import org.javarosa.core.reference.ReferenceManager;
import org.javarosa.core.reference.ResourceReference;
import org.javarosa.model.xform.XFormsModule;
import org.javarosa.xform.parse.XFormParser;
import org.javarosa.xform.util.XFormUtils;

/**
 * Validate FORM.xml MEDIA SUBMISSION.xml... prints the seconds that JavaRosa takes to read the
 * submissions and check their rules, once the form is loaded and the machine is warm.
 */
public final class Validate {
  private static final int WARM_UP_ROUNDS = 2;

  private Validate() {}

  public static void main(String[] arguments) throws Exception {
    new XFormsModule().registerModule();
    ReferenceManager.instance().addReferenceFactory(new Media(Path.of(arguments[1])));
    FormDef form;
    try (InputStream text = Files.newInputStream(Path.of(arguments[0]))) {
      form = XFormUtils.getFormFromInputStream(text);
    }
    TreeElement blank = form.getMainInstance().getRoot().deepCopy(true);
    List<byte[]> submissions = new ArrayList<>();
    for (String name : List.of(arguments).subList(2, arguments.length)) {
      submissions.add(Files.readAllBytes(Path.of(name)));
    }

    long start = 0;
    for (int round = 0; round <= WARM_UP_ROUNDS; round++) {
      start = System.nanoTime();
      for (byte[] submission : submissions) {
        TreeElement answers = blank.deepCopy(true);
        answers.populate(XFormParser.restoreDataModel(submission, null).getRoot(), form);
        form.getMainInstance().setRoot(answers);
        form.initialize(false, new InstanceInitializationFactory());
        form.validate();
      }
    }
    System.out.println((System.nanoTime() - start) / 1e9);
  }

  /** Finds a form's lists in one folder. */
  private static final class Media extends PrefixedRootFactory {
    private final Path folder;

    Media(Path folder) {
      super(new String[] {"file-csv", "file"});
      this.folder = folder;
    }

    @Override
    protected Reference factory(String terminal, String address) {
      Path file = folder.resolve(address.substring(address.lastIndexOf('/') + 1));
      return new ResourceReference(address) {
        @Override
        public String getLocalURI() {
          return file.toString();
        }

        @Override
        public InputStream getStream() throws IOException {
          return Files.newInputStream(file);
        }
      };
    }
  }
}
