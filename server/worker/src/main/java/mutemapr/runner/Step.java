package mutemapr.runner;

import java.util.List;

/** One call that a test made, or one static field that it read, in a form that can be made again. */
final class Step {
    static final String CONSTRUCTOR = "<init>";

    /** The result of an earlier step, or a value. */
    static final class Operand {
        Integer step;
        /** As Class.getName() has it. Null for null. */
        String type;
        /** Of a string, a primitive, an enum constant or a class. */
        String text;

        List<Operand> elements;
    }

    String owner;
    String name;
    /** Null for a field. */
    List<String> parameters;

    String returns;
    boolean isStatic;
    /** The receiver comes first. */
    List<Operand> operands;

    /** The rest only tells which steps are worth making again, and how to write them. */
    boolean isOverloaded;

    /** The class of its result, if the signature has only Object. */
    String cast;

    boolean changesOperands;
    boolean reaches;
}
