"""What a knowledge base is asked: filling tables, questions, classification and entailment."""
